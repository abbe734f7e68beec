import { didYouMean } from '@leadline/domain';
import { planNewLag, withLoad } from '@leadline/series';
import type { NewBatch, SeriesSettingsRow } from '@leadline/store';
import { BatchWriter } from './batch-writer';
import type { FeedRules, LoadContext } from './load-context';

export function hasNewSettings(rules: FeedRules, current: SeriesSettingsRow): boolean {
  const wanted = rules.settingsOf(current.name, current.frequency);
  return Object.entries(wanted).some(([key, value]) => current[key as keyof SeriesSettingsRow] !== value);
}

/** A lag under a misspelt name would leave the real series on the default lag. */
export function misspeltSettings({ name: feed, feed: { series } }: FeedRules, names: Set<string>): string[] {
  const unconfigured = [...names].filter((name) => !Object.hasOwn(series, name));
  return Object.keys(series).flatMap((name) => {
    const hint = names.has(name) ? '' : didYouMean(name, unconfigured);
    return hint ? `feeds/${feed}.yaml has settings for ${name}, which the feed does not hold.${hint}` : [];
  });
}

/** Edits to the feed's YAML take effect whether or not its data changed. */
export async function applySettings(context: LoadContext, edited: SeriesSettingsRow[]): Promise<void> {
  const { ledger, rules, today } = context;
  const batch: NewBatch = { feed: rules.name, kind: 'new lag', source: `feeds/${rules.name}.yaml`, hash: '', read: 0 };
  const writer = new BatchWriter(context, [batch]);
  for (const current of edited) {
    const settings = rules.settingsOf(current.name, current.frequency);
    const stored = settings.lag === current.lag ? undefined : await ledger.stored(current.name);
    const plan = stored && planNewLag(stored, settings.lag, today);
    if (plan?.rows.periods.length) writer.add(batch, { settings, plan }, withLoad(stored, plan));
    else await ledger.updateSettings(settings);
  }
  await writer.commit();
}
