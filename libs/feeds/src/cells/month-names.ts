const ENGLISH = 'january february march april may june july august september october november december'.split(' ');
const OTHER_LANGUAGES = ['de', 'fr', 'es', 'it', 'nl', 'pt', 'nb', 'da', 'sv'];
const IRREGULAR: Partial<Record<string, number>> = { mrz: 3, mrt: 3 };
let otherNames: string[][] | undefined;

function namesIn(language: string): string[] {
  const format = new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' });
  return ENGLISH.map((_, month) => format.format(Date.UTC(2000, month, 1)).toLowerCase());
}

/** The month, from 1, that a lower-case name or its first letters stand for. */
export function monthNamed(word: string): number | undefined {
  if (word.length < 3) return undefined;
  const english = ENGLISH.findIndex((name) => name.startsWith(word));
  if (english >= 0) return english + 1;
  otherNames ??= OTHER_LANGUAGES.map(namesIn);
  const months = new Set(
    otherNames.flatMap((names) => names.flatMap((name, at) => (name.startsWith(word) ? [at + 1] : []))),
  );
  if (months.size === 1) return [...months][0];
  return Object.hasOwn(IRREGULAR, word) ? IRREGULAR[word] : undefined;
}
