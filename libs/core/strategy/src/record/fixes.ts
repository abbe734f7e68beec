import type { Decision } from '@leadline/domain';

/** A change that can alter a decision which an earlier release published. */
interface Fix {
  /** The first number of the numerics version that brought it. */
  since: number;
  /** The types of decision that it can alter. */
  alters: Decision['type'][];
  cause: string;
}

/** Replay keeps no old convention. Add a line here with any fix that changes a decision, and replay will name it. */
const FIXES: Fix[] = [
  {
    since: 3,
    alters: ['allocation'],
    cause:
      "an allocation's weights now come from moments annualised by the calendar's own closes in a year, not by 252",
  },
  {
    since: 3,
    alters: ['regime'],
    cause: "seeds no longer depend on the file's name, so the refits before the signal's own may differ",
  },
  { since: 3, alters: ['ranking'], cause: 'equal scores now share a rank, and are not ranked by name' },
  { since: 3, alters: ['ranking'], cause: 'an optional asset now leaves a ranking when its prices stop' },
];

/** Changes to how models are fitted. They reach a replay only where the signal's models are no longer stored. */
const FITTING_FIXES: Omit<Fix, 'alters'>[] = [
  {
    since: 3,
    cause:
      'a model that had to be fitted again now has other seeds, keeps tied values in bins of their own, corrects for class weights, and learns ranks from the fill',
  },
];

/** Why a decision that was made with other numerics may come out differently now: the two versions, and the fixes between them. */
export function explainNumericsChange(type: Decision['type'], published: string, current: string): string[] {
  if (published === current) return [];
  const fixes = [...FIXES.filter(({ alters }) => alters.includes(type)), ...FITTING_FIXES];
  return [
    `the signal was made with numerics ${published}, and this release has ${current}`,
    ...fixes.filter(({ since }) => since > Number.parseInt(published)).map(({ cause }) => `possible cause: ${cause}`),
  ];
}
