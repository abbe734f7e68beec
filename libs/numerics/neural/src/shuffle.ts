/**
 * Fisher-Yates over runs of `size` samples. A call to `seededRandom` for each sample would take a quarter of a small
 * perceptron's training time, so it only seeds this 32-bit congruential generator, whose high bits are used.
 */
export function shuffleLists(order: Int32Array, size: number, seed: number): void {
  let state = seed | 0;
  for (let lists = (order.length / size) | 0; lists > 1; lists--) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    const chosen = ((state >>> 1) * lists * 2 ** -31) | 0;
    for (let from = chosen * size, to = (lists - 1) * size; to < lists * size; from++, to++) {
      const sample = order[to];
      order[to] = order[from];
      order[from] = sample;
    }
  }
}
