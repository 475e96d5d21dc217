/** Of the whole process, so the threads that compile count too. */
export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Rows a CPU second, over whole passes that take at least `seconds`. */
export function rateOf(pass: () => unknown, rows: number, seconds: number): number {
  const start = cpuSeconds();
  let passes = 0;
  do {
    pass();
    passes++;
  } while (cpuSeconds() - start < seconds);
  return (passes * rows) / (cpuSeconds() - start);
}
