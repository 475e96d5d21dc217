/** Stated in docs/limits.md. */
export const EVENT_LIMITS = {
  idLength: 256,
  entityFields: 12,
  entities: 4_000_000,
  waitingEvents: 10_000_000,
  /** The first so many number fields are compared with each entity's usual values. */
  comparedNumbers: 6,
  /** The first so many classes have counters of their own. Later ones share the last. */
  countedClasses: 4,
} as const;
