import type { TargetScope } from '../targets/kind';
import type { Target } from '../targets/registry';

/** The keys that every kind of model has. */
export interface CommonSettings {
  type: string;
  inputs: string[];
}

/** Settings in which the name of a target has been replaced by the target. */
export type WithTarget<Settings> = Settings extends { target: unknown }
  ? Omit<Settings, 'target'> & { target: Target }
  : Settings;

/** One model of a strategy, with all that its kind needs to fit it. */
export interface Model<Settings = CommonSettings, Step = Record<string, unknown>> {
  name: string;
  settings: Settings;
  /** The target that it learns or, if it learns none, the one that the models which it combines have in common. */
  target?: Target;
  /** The models whose outputs it reads. */
  parents: string[];
  /** Whether it gives a number for each asset. */
  perAsset: boolean;
  /** The inputs that may be missing. */
  optional: string[];
  /** The steps of its search; none while searching is off. */
  search: Step[];
  regimeTest: 'likelihood' | 'sequential';
  seed: number;
  scope: TargetScope;
}

/** The name under which inputs and expressions read the probability of one of a model's states. */
export function stateOutput(model: string, state: string): string {
  return `${model}.${state}`;
}

/** No feature has a dot in its name. */
export function isStateOutput(input: string): boolean {
  return input.includes('.');
}

/** The name of the model that an output belongs to. */
export function ownerOf(output: string): string {
  return output.split('.')[0];
}
