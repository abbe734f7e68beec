import { Refusal, type Day, type Study } from '@leadline/domain';
import type { Histories } from '@leadline/series';
import type { SearchState, NetworkFit, NetworkSearchStep, ResolvedStrategy } from '@leadline/strategy';

/** A strategy and its data, which a study reads whole, as it stood on `date`. */
export interface Material {
  setup: ResolvedStrategy;
  histories: Histories;
  date: Day;
}

/** The networks to train, and what the protocol keeps for afterwards. It is plain data, since it crosses threads. */
export interface Plan<Notes = unknown> {
  drafts: SearchState[];
  search: NetworkSearchStep[];
  notes: Notes;
}

export type Findings = Pick<Study, 'from' | 'to' | 'scores' | 'comparisons' | 'warnings' | 'exhibits'>;

export interface Protocol<Notes = unknown> {
  about: Pick<Study, 'source' | 'claim' | 'metric' | 'claimed' | 'peeks'>;
  prepare(material: Material): Plan<Notes>;
  /** There is one fit for each draft. */
  conclude(material: Material, plan: Plan<Notes>, fits: NetworkFit[]): Findings | Promise<Findings>;
}

export function misfit({ strategy }: ResolvedStrategy, need: string): Refusal {
  return new Refusal(`study: ${strategy.study ?? ''} needs ${need}`);
}
