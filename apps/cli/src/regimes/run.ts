import { isAbsolute, join } from 'node:path';
import { isRefusal, Refusal } from '@leadline/domain';
import { readSeriesFile } from '@leadline/feeds';
import type { Command } from 'commander';
import type { RegimesOptions } from './options';
import { parseReadFlags, rethrowWithFlags } from '../feeds/read-flags';
import { globalOptions } from '../options';
import { say, show } from '../output';

import { analyse, type Analysis } from './analyse';
import { describeAnalysis } from './describe';

const ROWS_PER_WRITE = 2000;

export async function runRegimes(file: string, options: RegimesOptions, command: Command): Promise<void> {
  const { workspace = '.', json } = globalOptions(command);
  const path = isAbsolute(file) ? file : join(workspace, file);
  const { series, notes } = await readSeriesFile(path, parseReadFlags({ ...options })).catch(rethrowWithFlags);
  for (const note of notes) say(`note: ${note}`);
  if (series.some(({ releases }) => releases)) say('note: the file has vintages, and the latest values are used');
  let analysis: Analysis;
  try {
    analysis = analyse(series, options);
  } catch (error) {
    throw isRefusal(error) ? new Refusal(`${file}: ${error.message}`) : error;
  }
  if (json) printDocument(analysis);
  else show(command, describeAnalysis(analysis, options.last));
  const { status, reason, warnings } = analysis.summary;
  if (reason) say(`warning: the fit is ${status.replaceAll('-', ' ')}. ${reason}`);
  for (const warning of warnings) say(`warning: ${warning}`);
}

/** In pieces, because a million rows as one string would take more memory than the fit. */
function printDocument(analysis: Analysis): void {
  process.stdout.write(`${JSON.stringify(analysis.summary).slice(0, -1)},"rows":[`);
  for (let from = 0; from < analysis.rowCount; from += ROWS_PER_WRITE) {
    process.stdout.write(
      (from > 0 ? ',' : '') + JSON.stringify(analysis.rows(from, from + ROWS_PER_WRITE)).slice(1, -1),
    );
  }
  process.stdout.write(']}\n');
}
