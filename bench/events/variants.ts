import { Random } from "../../src/math/random.js";
import type { Log } from "./logs.js";

const EVEN_ENTITIES = 1_000;

/** The first entity field is drawn anew: one id has `share` of the events, and a thousand split the rest evenly. */
export function withBusyEntity(log: Log, share: number): Log {
  const random = new Random(1);
  const draw = () => (random.fraction() < share ? 0 : 1 + Math.floor(random.fraction() * EVEN_ENTITIES));
  return { ...log, events: log.events.map((event) => ({ ...event, [log.entities[0]]: `e${draw()}` })) };
}

/** The log again, after `pass` others like it, with entities that none of those had. */
export function repeated(log: Log, pass: number): Log {
  const span = log.times[log.times.length - 1] - log.times[0];
  const times = log.times.map((time) => time + pass * span);
  const events = log.events.map((original, row) => {
    const event = { ...original, [log.time]: new Date(times[row]).toISOString() };
    for (const name of log.entities) if ((event[name] ?? "") !== "") event[name] = `${pass}-${event[name]}`;
    return event;
  });
  return { ...log, events, times };
}
