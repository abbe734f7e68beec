import { isAbsolute, join } from 'node:path';
import { formatDay, type Day, type SourceSeries } from '@leadline/domain';
import type { Command } from 'commander';
import { addReadFlags, parseReadFlags, rethrowWithFlags } from '../feeds/read-flags';
import { globalOptions } from '../options';
import { print, show } from '../output';
import { describeReading } from '../views/reading';

export function preview(program: Command): void {
  const command = program.command('preview').description('show how a file would be read').argument('<file>');
  addReadFlags(command).action(async (file: string, options: Record<string, unknown>) => {
    const { workspace = '.', json } = globalOptions(command);
    const settings = parseReadFlags(options);
    const { readSeriesFile } = await import('@leadline/feeds');
    const reading = await readSeriesFile(isAbsolute(file) ? file : join(workspace, file), settings).catch(
      rethrowWithFlags,
    );
    if (json) print(command, { ...reading, series: withObservations(reading.series) });
    else show(command, describeReading(reading));
  });
}

function withObservations(series: SourceSeries[]): object[] {
  const texts = new Map<Day, string>();
  const formatOnce = (day: Day): string | undefined => texts.get(day) ?? texts.set(day, formatDay(day)).get(day);
  return series.map(({ name, frequency, periods, values, releases }) => ({
    name,
    frequency,
    observations: Array.from(periods, (period, at) => ({
      period: formatOnce(period),
      // A vintage that withdrew the period has no value for it.
      value: Number.isNaN(values[at]) ? null : values[at],
      releasedOn: releases && formatOnce(releases[at]),
    })),
  }));
}
