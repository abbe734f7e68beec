export const ADAM = { meanDecay: 0.9, squareDecay: 0.999, epsilon: 1e-8 };

/** Counts a member's updates, to correct Adam's moments for having started at zero. */
export class AdamClock {
  private meanPower = 1;
  private squarePower = 1;

  /** For each of the next updates, what `mean / (sqrt(square) + epsilon)` is multiplied by. */
  stepSizes(learningRate: number, updates: number): Float32Array {
    const sizes = new Float32Array(updates);
    for (let update = 0; update < updates; update++) {
      this.meanPower *= ADAM.meanDecay;
      this.squarePower *= ADAM.squareDecay;
      // Left alone, the powers would settle on subnormal numbers, which are slow.
      if (this.meanPower < 1e-20) this.meanPower = 0;
      if (this.squarePower < 1e-20) this.squarePower = 0;
      sizes[update] = (learningRate * Math.sqrt(1 - this.squarePower)) / (1 - this.meanPower);
    }
    return sizes;
  }
}
