import { Refusal, type ReadSettings } from '@leadline/domain';

/** A setting that might get a refused file read. */
export interface Remedy {
  settings: ReadSettings;
  /** What choosing it says about the file, such as "for 2020-02-01". */
  meaning?: string;
}

/** Each trial reads the whole file again. */
const MOST_TRIALS = 5;

/** A refusal that a setting might lift. Its message names only the cause, and `withAdvice` adds what works. */
export class SettingNeeded extends Refusal {
  constructor(
    cause: string,
    readonly remedies: Remedy[],
  ) {
    super(cause);
  }
}

/** Writes a value so that both YAML and a shell read it back. */
function formatValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatValue).join(',')}]`;
  const text = String(value);
  return /^-?[\p{L}\d_][\p{L}\d_./-]*$/u.test(text) ? text : `'${text.replaceAll("'", "''")}'`;
}

function formatRemedy({ settings, meaning }: Remedy): string {
  const keys = Object.entries(settings).map(([key, value]) => `\`${key}: ${formatValue(value)}\``);
  return [keys.join(' and '), meaning].filter(Boolean).join(' ');
}

/** A file may need several settings, so a remedy also works if it leads on to a question about another one. */
function asksForAnother(error: Refusal, tried: Remedy): boolean {
  if (!(error instanceof SettingNeeded) || error.remedies.length === 0) return false;
  const keys = error.remedies.flatMap(({ settings }) => Object.keys(settings));
  // Each further mark of a missing value lengthens the same list.
  return keys.every((key) => key === 'missing' || !(key in tried.settings));
}

/** Reads the file with each remedy in turn, and suggests only those that work. */
export async function withAdvice(
  refusal: SettingNeeded,
  readWith: (settings: ReadSettings) => Promise<unknown>,
): Promise<Refusal> {
  const working: Remedy[] = [];
  let nextFault: Refusal | undefined;
  for (const remedy of refusal.remedies.slice(0, MOST_TRIALS)) {
    try {
      await readWith(remedy.settings);
      working.push(remedy);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (asksForAnother(error, remedy)) working.push(remedy);
      else if (!(error instanceof SettingNeeded && error.remedies.length > 0) && error.message !== refusal.message)
        nextFault ??= error;
    }
  }
  if (working.length > 0) return new Refusal(`${refusal.message}. Set ${working.map(formatRemedy).join(', or ')}`);
  return new Refusal(nextFault ? `${refusal.message}. Also, ${nextFault.message}` : refusal.message);
}
