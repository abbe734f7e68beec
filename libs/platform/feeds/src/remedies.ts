import { Refusal, type ReadSettings } from '@leadline/domain';

/** A setting that might get a refused file read. */
export interface Remedy {
  settings: ReadSettings;
  /** What choosing it says about the file, such as "for 2020-02-01". */
  meaning?: string;
}

/** Each trial reads the whole file again. */
const MOST_TRIALS = 10;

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

/** A file may need several settings. A refusal that asks for the one just tried shows that it did not help. */
function furtherRemedies(error: Refusal, tried: ReadSettings): Remedy[] {
  const remedies = error instanceof SettingNeeded ? error.remedies : [];
  // Each further mark of a missing value lengthens the same list.
  return remedies.filter(({ settings }) => Object.keys(settings).every((key) => key === 'missing' || !(key in tried)));
}

/** Reads the file with each remedy in turn, and suggests only those that lead to its being read. */
export async function withAdvice(
  refusal: SettingNeeded,
  readWith: (settings: ReadSettings) => Promise<unknown>,
): Promise<Refusal> {
  let trials = 0;
  let nextFault: Refusal | undefined;
  async function works(settings: ReadSettings): Promise<boolean> {
    if (trials++ >= MOST_TRIALS) return false;
    try {
      await readWith(settings);
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const hasRemedies = error instanceof SettingNeeded && error.remedies.length > 0;
      if (!hasRemedies && error.message !== refusal.message) nextFault ??= error;
      for (const further of furtherRemedies(error, settings))
        if (await works({ ...settings, ...further.settings })) return true;
      return false;
    }
  }
  const working: Remedy[] = [];
  for (const remedy of refusal.remedies) if (await works(remedy.settings)) working.push(remedy);
  if (working.length > 0) return new Refusal(`${refusal.message}. Set ${working.map(formatRemedy).join(', or ')}`);
  return new Refusal(nextFault ? `${refusal.message}. Also, ${nextFault.message}` : refusal.message);
}
