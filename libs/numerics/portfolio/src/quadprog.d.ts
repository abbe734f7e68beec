declare module 'quadprog' {
  /** Minimises x'Dx / 2 - d'x subject to A'x >= b. Arrays count from 1, and `message` is empty on success. */
  export function solveQP(
    D: number[][],
    d: number[],
    A: number[][],
    b: number[],
  ): { solution: number[]; message: string };
}
