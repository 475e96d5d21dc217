/** src/events/history/entity-table.ts fills this in, as i32 in this order. */
@unmanaged
export class Table {
  entityFields: i32;
  classCount: i32;
  numberCount: i32;
  /** The commonest class. A pair counts the labels of all others together. */
  reference: i32;
  /** Bytes in an entity. */
  stride: i32;
  /** The address of each page of 256 entities. Entity 0 is the whole stream, and in a link it means none. */
  pages: usize;
  /** The first entity of each chain of keys. */
  buckets: usize;
  bucketMask: i32;
  entityCount: i32;
  /** The entities that the pages and buckets have room for. */
  room: i32;
  mostEntities: i32;
  newest: i32;
  oldest: i32;
  pairs: usize;
  pairMask: i32;
  pairCount: i32;
  /** The pairs need more room once there are this many of them, and this many entities. */
  pairsForGrowth: i32;
  entitiesForGrowth: i32;
}

// An entity starts with these, and goes on with a block for each class and then for each number. Times are seconds
// from the stream's start. Those that are f32 have 1 added, so that 0 can mean never.
/** A hash of its field and id, as f64. */
export const KEY = 0;
export const NEXT_IN_CHAIN = 8;
export const NEWER = 12;
export const OLDER = 16;
export const FIRST_SEEN = 20;
/** The time, as f64, to which its counters have decayed. */
export const UPDATED = 24;
export const LAST_SEEN = 32;
/** Its events: an f32 for each of eight half-lives. */
export const EVENTS = 40;
export const CLASSES = 72;

// A class's block starts with its labels, by half-life.
/** Its share of the last two labels or so, and of the last ten. */
export const QUICK_SHARE = 32;
export const SLOW_SHARE = 36;
export const LAST_LABEL = 40;
/** When a label of it last came after a stretch of others. */
export const RUN_START = 44;
export const CLASS_BYTES = 48;

// A number's block starts with how many values it has had, for each of the four longer half-lives.
export const MEANS = 16;
/** Of its logarithm, for the longest half-life. */
export const LOG_MEAN = 32;
export const LOG_VARIANCE = 36;
export const NUMBER_BYTES = 40;


@inline
export function entityAt(table: Table, entity: i32): usize {
  return load<usize>(table.pages + ((entity >> 8) << 2)) + (entity & 255) * table.stride;
}


@inline
export function numbersAt(table: Table, record: usize): usize {
  return record + CLASSES + table.classCount * CLASS_BYTES;
}


@inline
function bucketOf(table: Table, key: i64): usize {
  return table.buckets + ((i32((key * 0x9e3779b97f4a7c15) >>> 32) & table.bucketMask) << 2);
}

/** Returns 0 if it has no history. */
export function find(table: Table, key: i64): i32 {
  let entity = load<i32>(bucketOf(table, key));
  while (entity != 0 && load<i64>(entityAt(table, entity), KEY) != key) {
    entity = load<i32>(entityAt(table, entity), NEXT_IN_CHAIN);
  }
  return entity;
}

function chain(table: Table, entity: i32): void {
  const record = entityAt(table, entity);
  const bucket = bucketOf(table, load<i64>(record, KEY));
  store<i32>(record, load<i32>(bucket), NEXT_IN_CHAIN);
  store<i32>(bucket, entity);
}

function unchain(table: Table, entity: i32): void {
  const record = entityAt(table, entity);
  let link = bucketOf(table, load<i64>(record, KEY));
  while (load<i32>(link) != entity) link = entityAt(table, load<i32>(link)) + NEXT_IN_CHAIN;
  store<i32>(link, load<i32>(record, NEXT_IN_CHAIN));
}

function unlink(table: Table, entity: i32): void {
  const record = entityAt(table, entity);
  const newer = load<i32>(record, NEWER),
    older = load<i32>(record, OLDER);
  if (newer != 0) store<i32>(entityAt(table, newer), older, OLDER);
  else table.newest = older;
  if (older != 0) store<i32>(entityAt(table, older), newer, NEWER);
  else table.oldest = newer;
}

function linkAsNewest(table: Table, entity: i32): void {
  const record = entityAt(table, entity);
  store<i32>(record, 0, NEWER);
  store<i32>(record, table.newest, OLDER);
  if (table.newest != 0) store<i32>(entityAt(table, table.newest), entity, NEWER);
  else table.oldest = entity;
  table.newest = entity;
}

export function markSeen(table: Table, entity: i32): void {
  unlink(table, entity);
  linkAsNewest(table, entity);
}

/** Adds an entity with no history. In a full table, it takes the place of the longest unseen. */
export function admit(table: Table, key: i64): i32 {
  let entity = table.oldest;
  if (table.entityCount < table.mostEntities) entity = ++table.entityCount;
  else {
    unchain(table, entity);
    unlink(table, entity);
  }
  memory.fill(entityAt(table, entity), 0, table.stride);
  store<i64>(entityAt(table, entity), key, KEY);
  chain(table, entity);
  linkAsNewest(table, entity);
  return entity;
}

/** Fills the buckets afresh. With `inOrder`, it also links the entities as seen in the order in which they lie. */
export function indexEntities(table: Table, inOrder: bool): void {
  memory.fill(table.buckets, 0, (table.bucketMask + 1) << 2);
  if (inOrder) table.newest = table.oldest = 0;
  for (let entity = 1; entity <= table.entityCount; entity++) {
    chain(table, entity);
    if (inOrder) linkAsNewest(table, entity);
  }
}
