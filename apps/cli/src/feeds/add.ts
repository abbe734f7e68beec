import { Refusal } from '@leadline/domain';
import { draftFeed, suggestFeedName } from '@leadline/feeds';
import { saveFeed, Workspace } from '@leadline/workspace';
import type { Command } from 'commander';
import { print } from '../output';
import { describeLeftOut, describeSeries, summariseSeries } from '../views/reading';
import { freshContext } from './context';
import { parseReadFlags, rethrowWithFlags } from './read-flags';

export type AddOptions = Record<string, unknown> & { as?: string; header?: string[] };

export async function addFeed(source: string, options: AddOptions, command: Command): Promise<void> {
  const name = options.as ?? suggestFeedName(source);
  if (!/^\w[\w-]{0,79}$/.test(name)) throw new Refusal('Name the feed with --as, in letters, digits and dashes');
  const context = freshContext(name, command);
  if ((await new Workspace(context.workspace).feedNames()).includes(name))
    throw new Refusal(`The workspace already has a feed ${name}. Choose another name with --as`);
  const settings = { headers: options.header ?? [], read: parseReadFlags(options) };
  const draft = await draftFeed(source, settings, context).catch(rethrowWithFlags);
  const { file, text } = await saveFeed(context.workspace, name, draft);

  const { readings, copy, variables } = draft;
  const series = readings.flatMap((reading) => reading.series);
  print(command, { feed: name, file, variables, series: series.map(summariseSeries) }, () =>
    [
      describeSeries(series),
      ...readings.flatMap(describeLeftOut),
      `\n${copy ? `Copied the file to ${copy.to}. ` : ''}Wrote ${file}:\n\n${text}`,
      ...variables.map((variable) => `Set ${variable} in the environment: its value was not written.`),
      `Check the lags, then run \`leadline ingest ${name}\`.`,
    ].join('\n'),
  );
}
