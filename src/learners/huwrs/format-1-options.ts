// These values must never change: they are how the models of format 1 learn. The members of `auto` keep them too.

export const FORMAT_1_HUWRS = { bagging: false, driftFactor: 2 };
export const FORMAT_1_HUWRS_IP = { ...FORMAT_1_HUWRS, minRareRows: 0, maxFill: 1 };
