import { didYouMean, readSettingsSchema, Refusal, type ReadSettings } from '@leadline/domain';

/** The text of `--read`: a feed's reading keys, as YAML on one line. */
export async function parseReadSettings(text: string): Promise<ReadSettings> {
  const { parseDocument } = await import('yaml');
  const document = parseDocument(`{${text}}`);
  if (document.errors.length > 0) throw new Refusal("--read takes settings such as 'dateOrder: dmy, sheet: Data'");
  const { data, error } = readSettingsSchema.strict().safeParse(document.toJS());
  if (data) return data;
  const [issue] = error.issues;
  if (issue.code !== 'unrecognized_keys') throw new Refusal(`--read ${issue.path.join('.')}: ${issue.message}`);
  const [key] = issue.keys;
  throw new Refusal(`--read has no setting "${key}".${didYouMean(key, Object.keys(readSettingsSchema.shape))}`);
}
