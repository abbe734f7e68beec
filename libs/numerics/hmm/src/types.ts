export interface Observations {
  /** rows x columns, row-major, with NaN for a missing cell. Categorical data is one column of codes 0..symbols - 1. */
  values: Float64Array;
  rows: number;
  columns: number;
  /** Of the columns, for messages. */
  names?: readonly string[];
}

type Covariance = 'full' | 'diagonal' | 'tied';

export interface FactorOptions {
  /**
   * Lets the factor's mean wander as a random walk. It is the standard deviation of one row's step, as a share of that
   * of the factor's own shocks; `true` is 0.03. Default: none.
   */
  drift?: number | boolean;
  /** Whether each input's own noise is AR(1), as in Chauvet and Piger, or white. Default true. */
  autoregressiveNoise?: boolean;
}

export interface FitOptions {
  states: number;
  /** Default 'gaussian'. */
  emission?: 'gaussian' | 'student-t' | 'categorical';
  /** Default 'full'. */
  covariance?: Covariance;
  /** Of categorical data. Default: the largest code + 1. */
  symbols?: number;
  /** Above 0, Hamilton's switching-mean autoregression; with `factor`, the factor's order, 0 to 2. Default 0. */
  order?: number;
  /** Fits the switching dynamic factor model. */
  factor?: FactorOptions;
  /** How many starts to try. Default 10; 20 for three states or more on up to 10,000 rows; 4 for a factor model. */
  restarts?: number;
  /** Default 0. */
  seed?: number;
  /** For each start. Default 1000. */
  maxIterations?: number;
  /** A fit has converged when a step gains less log-likelihood than this; 0 runs every iteration. Default 1e-6. */
  tolerance?: number;
  /** A prior: this many imagined stays in each state. Default 0. */
  persistence?: number;
  /** The first row's distribution. Default 'stationary'. */
  start?: 'stationary' | 'estimated';
  /** SQUAREM extrapolation; false is plain EM. Default true. */
  accelerate?: boolean;
  /** Of Student-t emissions. Default: estimated, between 2 and 100, and shared by the states. */
  degreesOfFreedom?: number;
  /** A prior for categorical models: this many imagined sightings of each symbol and transition. Default 0.01. */
  smoothing?: number;
  /** The starts to try, in place of `restarts`: models of the same kind and shape. */
  from?: HmmModel[];
}

export interface Chain {
  /** states x states; each row sums to 1. */
  transitions: number[][];
  /** The first row's distribution. */
  initial: number[];
}

export interface EllipticalParameters {
  /** states x columns */
  means: number[][];
  /** states x columns x columns, whatever the structure. For Student's t these are scale matrices. */
  covariances: number[][][];
  /** Absent for Gaussian emissions. */
  degreesOfFreedom?: number;
}

export interface CategoricalParameters {
  /** states x symbols */
  symbolProbabilities: number[][];
}

/** y[t] - means[s[t]] = sum over k of coefficients[k - 1] (y[t - k] - means[s[t - k]]) + noise of `variance` */
export interface AutoregressionParameters {
  means: number[];
  coefficients: number[];
  variance: number;
}

interface FactorInput {
  intercept: number;
  loading: number;
  /** Of the shocks to the input's own noise. */
  noiseVariance: number;
  /** The noise's autoregressive coefficient. */
  noiseCoefficient: number;
}

/** input[t] = intercept + loading (factorMeans[s[t]] + walk[t] + z[t]) + noise[t], where z has shocks of variance 1. */
export interface FactorParameters {
  factorMeans: number[];
  /** Of z's autoregression. */
  coefficients: number[];
  /** The standard deviation of the walk's steps. The walk starts from 0. */
  drift: number;
  inputs: FactorInput[];
}

export type HmmModel = Chain &
  (
    | ({ kind: 'gaussian' | 'student-t' } & EllipticalParameters)
    | ({ kind: 'categorical' } & CategoricalParameters)
    | ({ kind: 'autoregression' } & AutoregressionParameters)
    | ({ kind: 'factor' } & FactorParameters)
  );

export interface HmmFit {
  /** Plain JSON. States are ordered by their mean, lowest first. */
  model: HmmModel;
  /** At the returned model, without any prior. */
  logLikelihood: number;
  /** Of the start that won. */
  iterations: number;
  status: 'converged' | 'out-of-iterations' | 'degenerate';
  /** Why the status is not 'converged'. */
  reason?: string;
  warnings: string[];
  parameterCount: number;
  aic: number;
  bic: number;
}

export interface Filtered {
  /** rows x states: each state's probability given that row and the rows before it. */
  probabilities: Float64Array;
  logLikelihood: number;
  /** Each row's log-likelihood given the rows before it. */
  predictive: Float64Array;
}
