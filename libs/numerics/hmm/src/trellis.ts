import { filled, zeros, type Matrix } from './matrix';
import type { Chain, Filtered } from './types';
import type { Workspace } from './workspace';

/** The log-likelihood that an emission gives the padding column. */
export const IMPOSSIBLE = -1e300;

/** A probability of exactly zero could leave no state able to explain a row. */
export const LEAST_PROBABILITY = 1e-100;
const BLOCK_ROWS = 64;

export interface Expectation {
  logLikelihood: number;
  /** states x states: the expected number of each transition. */
  counts: Matrix;
  /** The first row's smoothed probabilities. */
  first: number[];
  /** The expected number of rows in each state. */
  occupancy: number[];
}

/**
 * The recursions, over a matrix of log-likelihoods that an emission writes before each call. With `lags`, a column is
 * a path (state now, ..., state `lags` rows ago), numbered with the newest state as the leading digit.
 */
export class Trellis {
  /** False for an emission that writes likelihoods as they are, which spares an exponential for each. */
  readonly logarithmic: boolean;
  readonly paths: number;
  /** `paths`, padded to an even number. */
  readonly width: number;
  /** Address of the log-likelihoods, rows x width. */
  readonly likelihoods: number;
  /** Address of the smoothed probabilities after `expect`, rows x width. */
  readonly posteriors: number;
  private readonly histories: number;
  private readonly shifts: number;
  private readonly scales: number;
  private readonly transitions: number;
  private readonly transposed: number;
  private readonly counts: number;
  private readonly betas: number;

  constructor(
    readonly workspace: Workspace,
    readonly rows: number,
    readonly states: number,
    { lags = 0, logarithmic = true }: { lags?: number; logarithmic?: boolean } = {},
  ) {
    this.logarithmic = logarithmic;
    this.histories = states ** lags;
    this.paths = states * this.histories;
    this.width = this.paths + (this.paths % 2);
    this.likelihoods = workspace.allocate((rows + 2) * this.width);
    this.posteriors = workspace.allocate((rows + 2) * this.width);
    this.shifts = workspace.allocate(rows);
    this.scales = workspace.allocate(rows);
    this.transitions = workspace.allocate((states + 1) * this.width);
    this.transposed = workspace.allocate((states + 1) * this.width);
    this.counts = workspace.allocate((states + 3) * this.width);
    this.betas = workspace.allocate(BLOCK_ROWS * this.width);
  }

  filter(chain: Chain): Filtered {
    const logLikelihood = this.forward(chain);
    const { probabilities, totals: predictive } = this.marginals();
    const shifts = this.workspace.view(this.shifts, this.rows);
    const scales = this.workspace.view(this.scales, this.rows);
    for (let row = this.rows - 1; row >= 0; row--) {
      const before = row > 0 ? predictive[row - 1] : 1;
      predictive[row] = shifts[row] + Math.log(predictive[row] / before / scales[row]);
    }
    return { probabilities, logLikelihood, predictive };
  }

  smooth(chain: Chain): Float64Array {
    this.expect(chain);
    return this.marginals().probabilities;
  }

  /** The E-step. */
  expect(chain: Chain): Expectation {
    const { workspace, rows, states, histories, width, likelihoods, posteriors, scales, transposed, betas } = this;
    const logLikelihood = this.forward(chain);
    workspace.clear(this.counts, (states + 3) * width);
    const { backward } = workspace.kernels;
    backward(
      likelihoods,
      posteriors,
      scales,
      transposed,
      this.counts,
      betas,
      BLOCK_ROWS,
      rows,
      states,
      histories,
      width,
    );
    const { floats } = workspace;
    const counts = zeros(states, states);
    const first = filled(states, 0);
    for (let from = 0; from < states; from++) {
      first[from] = floats[posteriors / 8 + from * histories];
      for (let to = 0; to < states; to++) {
        const cell = from * width + to;
        counts[from][to] = floats[this.counts / 8 + cell] * floats[this.transitions / 8 + cell];
      }
    }
    const occupancy = first.slice();
    for (const row of counts) for (let to = 0; to < states; to++) occupancy[to] += row[to];
    return { logLikelihood, counts, first, occupancy };
  }

  viterbi(chain: Chain): Int32Array {
    const { workspace, rows, states, histories, width, likelihoods, posteriors, transitions, shifts } = this;
    this.load(chain);
    const { floats } = workspace;
    if (!this.logarithmic) this.takeLogs(likelihoods, rows * width);
    for (let path = 0; path < width; path++) floats[likelihoods / 8 + path] += Math.log(floats[posteriors / 8 + path]);
    this.takeLogs(transitions, states * width);
    workspace.kernels.viterbi(likelihoods, transitions, posteriors, shifts, rows, states, histories, width);
    return workspace.integers(shifts, rows).slice();
  }

  /** Returns the log-likelihood. */
  forward(chain: Chain): number {
    const { rows, states, histories, width, likelihoods, posteriors, scales, transitions } = this;
    const { exponentiate, forward } = this.workspace.kernels;
    this.load(chain);
    const shift = this.logarithmic ? exponentiate(likelihoods, this.shifts, rows, width) : 0;
    return shift + forward(likelihoods, posteriors, scales, transitions, rows, states, histories, width);
  }

  private takeLogs(address: number, count: number): void {
    const cells = this.workspace.view(address, count);
    for (let cell = 0; cell < count; cell++) cells[cell] = Math.log(cells[cell]);
  }

  /** The states before the first row are set to 0. No emission may read them. */
  private load({ transitions, initial }: Chain): void {
    const { workspace, states, width } = this;
    const { floats } = workspace;
    workspace.clear(this.posteriors, width);
    for (let from = 0; from < states; from++) {
      floats[this.posteriors / 8 + from * this.histories] = Math.max(initial[from], LEAST_PROBABILITY);
      for (let to = 0; to < states; to++) {
        const probability = Math.max(transitions[from][to], LEAST_PROBABILITY);
        floats[this.transitions / 8 + from * width + to] = probability;
        floats[this.transposed / 8 + to * width + from] = probability;
      }
    }
  }

  /** Sums paths into their newest state, and divides each row by its total. */
  private marginals(): { probabilities: Float64Array; totals: Float64Array } {
    const { rows, states, histories, width } = this;
    const paths = this.workspace.view(this.posteriors, rows * width);
    const probabilities = new Float64Array(rows * states);
    const totals = new Float64Array(rows);
    for (let row = 0; row < rows; row++) {
      let total = 0;
      for (let state = 0, cell = row * width; state < states; state++) {
        let mass = 0;
        for (const end = cell + histories; cell < end; cell++) mass += paths[cell];
        probabilities[row * states + state] = mass;
        total += mass;
      }
      for (let state = 0; state < states; state++) probabilities[row * states + state] /= total;
      totals[row] = total;
    }
    return { probabilities, totals };
  }
}
