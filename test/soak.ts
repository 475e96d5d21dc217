/** `npm test` takes the short form of a long or repeated run, and `npm run test:soak` the full one. */
export const shortOrSoak = <Size>(short: Size, full: Size): Size => (process.env.SOAK ? full : short);
