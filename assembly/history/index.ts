// The kernels of `skewstream/events`. They are a module of their own, so that the core need not carry them. It works in
// the core's memory, and so must have no static data.
import { countEvent, countLabel, decay, retractLabel } from "./counters";
import { countPair, findPair, labelPair, pairKey } from "./pairs";
import { encode, findUsualShares, PAIR_READINGS, readEntity, readPair } from "./readings";
import { admit, entityAt, find, markSeen, Table } from "./table";

export { splitPairs } from "./pairs";
export { indexEntities } from "./table";

// A command is all f64: its kind, its time, three arguments, a key for each entity field (0 for none), and a value for
// each number (NaN for none).
const KEYS = 40;
/** Codes an event's history. Its first argument is how early the rare labels come. */
const READ = 0;
/** Counts an event. */
const JOIN = 1;
/** Counts a label of the first argument's class. For a correction, the others are the old class and its time; else -1. */
const LABEL = 2;

/**
 * Runs commands in order, until an event needs more room than the table has, and returns how many it ran. `rates` has
 * 1 over each of eight half-lives. Each READ writes `codeCount` bytes, `codeStride` after those of the last. `workspace`
 * takes two entities, 16 bytes, and the readings.
 */
export function runHistory(
  table: Table,
  commands: usize,
  commandCount: i32,
  rates: usize,
  plan: usize,
  codeCount: i32,
  codeStride: i32,
  codes: usize,
  workspace: usize,
): i32 {
  const commandBytes = KEYS + ((table.entityFields + table.numberCount) << 3);
  for (let index = 0, command = commands; index < commandCount; index++, command += commandBytes) {
    const kind = i32(load<f64>(command));
    if (kind == READ) {
      encode(read(table, command, rates, workspace), plan, codeCount, codes);
      codes += codeStride;
    } else if (kind == LABEL) label(table, command, rates);
    else if (needsRoom(table)) return index;
    else join(table, command, rates);
  }
  return commandCount;
}

function needsRoom(table: Table): bool {
  if (min(table.mostEntities, table.entityCount + table.entityFields) > table.room) return true;
  return table.pairCount >= table.pairsForGrowth && table.entityCount >= table.entitiesForGrowth;
}


@inline
function keyAt(command: usize, field: i32): i64 {
  return load<i64>(command + (field << 3), KEYS);
}

/** It decays copies, so that reading changes nothing. Returns the readings: the stream's, each entity's, each pair's. */
function read(table: Table, command: usize, rates: usize, workspace: usize): usize {
  const time = load<f64>(command, 8),
    early = f32(load<f64>(command, 16));
  const fields = table.entityFields;
  const values = command + KEYS + (fields << 3);
  const stream = workspace,
    copy = stream + table.stride,
    shares = copy + table.stride,
    readings = shares + 16;
  copyEntity(stream, entityAt(table, 0), table.stride);
  decay(table, stream, rates, time);
  findUsualShares(table, stream, early, shares);
  let out = readEntity(table, stream, stream, false, time, early, values, shares, readings);
  for (let field = 0; field < fields; field++) {
    const key = keyAt(command, field);
    const entity = key == 0 ? 0 : find(table, key);
    if (entity == 0) for (let at = 0; at < table.stride; at += 8) store<i64>(copy + at, 0);
    else {
      copyEntity(copy, entityAt(table, entity), table.stride);
      decay(table, copy, rates, time);
    }
    out = readEntity(table, copy, stream, key == 0, time, early, values, shares, out);
  }
  const usual = max<f32>(1e-6, 1 - load<f32>(shares + (table.reference << 2)));
  for (let second = 1; second < fields; second++) {
    for (let first = 0; first < second; first++, out += PAIR_READINGS << 2) {
      readPair(pairOf(table, command, first, second), time, early, usual, out);
    }
  }
  return readings;
}

/** `memory.copy` is a call out of WASM, which costs more than these few bytes. */
@inline
function copyEntity(target: usize, source: usize, stride: i32): void {
  for (let at = 0; at < stride - 16; at += 16) v128.store(target + at, v128.load(source + at));
  v128.store(target + stride - 16, v128.load(source + stride - 16));
}

function pairOf(table: Table, command: usize, first: i32, second: i32): usize {
  const one = keyAt(command, first),
    other = keyAt(command, second);
  return one == 0 || other == 0 ? 0 : findPair(table, pairKey(one, other));
}

function join(table: Table, command: usize, rates: usize): void {
  const time = load<f64>(command, 8);
  const values = command + KEYS + (table.entityFields << 3);
  decay(table, entityAt(table, 0), rates, time);
  countEvent(table, entityAt(table, 0), rates, time, values);
  for (let field = 0; field < table.entityFields; field++) {
    const key = keyAt(command, field);
    if (key == 0) continue;
    let entity = find(table, key);
    if (entity == 0) entity = admit(table, key);
    else markSeen(table, entity);
    decay(table, entityAt(table, entity), rates, time);
    countEvent(table, entityAt(table, entity), rates, time, values);
    for (let other = 0; other < field; other++) {
      if (keyAt(command, other) != 0) countPair(table, pairKey(keyAt(command, other), key), time);
    }
  }
}

function label(table: Table, command: usize, rates: usize): void {
  const time = load<f64>(command, 8);
  const given = i32(load<f64>(command, 16)),
    old = i32(load<f64>(command, 24));
  for (let field = -1; field < table.entityFields; field++) {
    const entity = field < 0 || keyAt(command, field) == 0 ? 0 : find(table, keyAt(command, field));
    if (field >= 0 && entity == 0) continue;
    const record = entityAt(table, entity);
    decay(table, record, rates, time);
    if (old >= 0) retractLabel(record, rates, old, load<f64>(command, 32));
    countLabel(table, record, given, time);
  }
  const rareLabels = i32(given != table.reference) - i32(old >= 0 && old != table.reference);
  for (let second = 1; second < table.entityFields; second++) {
    for (let first = 0; first < second; first++) {
      const pair = pairOf(table, command, first, second);
      if (pair != 0) labelPair(pair, i32(old < 0), rareLabels);
    }
  }
}
