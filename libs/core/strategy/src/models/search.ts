import type { Exhibit } from '@leadline/domain';

/** The share of a window, at its end, on which a search judges its candidates. A network sets its own. */
export const HELD_OUT_SHARE = 0.2;

/** One candidate of one search step, and how it did on the rows held out. Lower is better. */
export interface Trial {
  step: number;
  settings: string;
  loss: number | null;
  /** For a regression, the share of signs that were right. */
  hitRate?: number;
  chosen: boolean;
}

type Choice<Step> = { [Key in keyof Step]?: Step[Key] extends (infer Value)[] | undefined ? Value : never };

/** Every combination of the listed values. */
export function expandGrid<Step extends Record<string, unknown[] | undefined>>(step: Step): Choice<Step>[] {
  return Object.entries(step).reduce<Choice<Step>[]>(
    (grid, [key, values]) =>
      values ? grid.flatMap((choice) => values.map((value) => ({ ...choice, [key]: value }))) : grid,
    [{}],
  );
}

export function describeChoice(choice: object): string {
  return Object.entries(choice)
    .map(([key, value]) => `${key}: ${Array.isArray(value) ? `[${value.join(', ')}]` : String(value)}`)
    .join(', ');
}

/** The first of the lowest losses, or -1 if no candidate has one. */
export function findBest(losses: (number | null)[]): number {
  return losses.indexOf(Math.min(...losses.filter((loss) => loss !== null)));
}

export function searchExhibit(model: string, trials: Trial[]): Record<string, Exhibit> {
  return trials.length === 0
    ? {}
    : { search: trials.map((trial) => ({ model, ...trial, hitRate: trial.hitRate ?? null })) };
}
