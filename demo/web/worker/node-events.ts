/** Stands in for `node:events`, which the command line's hints import only to print to a terminal. */
export const once = undefined;
