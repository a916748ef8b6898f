/** A seeded generator (MINSTD), since Math.random takes no seed. */
export function createRandom(seed) {
  let state = (seed * 7919) % 2147483647 || 1;
  const drawBelow = (limit) => (state = (state * 48271) % 2147483647) % limit;
  return {
    drawBelow,
    pickItem: (items) => items[drawBelow(items.length)],
    joinDraws: (maxCount, draw) => Array.from({ length: drawBelow(maxCount + 1) }, draw).join(""),
  };
}
