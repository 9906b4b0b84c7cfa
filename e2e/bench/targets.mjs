// Each target judges our figure, and the other side's where it has one.
export const faster = (times) => ({
  text: `${times}x faster`,
  ratio: (ours, other) => other / ours,
  met: (_, ratio) => ratio >= times,
});

export const atMost = (times) => ({
  text: `within ${times}x`,
  ratio: (ours, other) => ours / other,
  met: (_, ratio) => ratio <= times,
});

export const under = (limit, unit = 'ms') => ({ text: `under ${limit} ${unit}`, unit, met: (ours) => ours < limit });

export const over = (limit, unit) => ({ text: `over ${limit} ${unit}`, unit, met: (ours) => ours > limit });

export const FREEZE_LIMIT_MS = 100;
