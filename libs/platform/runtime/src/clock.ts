import { dayAt, parseDay, type Day } from '@leadline/domain';
import { z } from 'zod';

const CLOCK = /^(\d{4}-\d\d-\d\d)(?:[T ]((?:[01]\d|2[0-3]):\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:\d\d)?)?$/;

/** A date stands for its noon, and a time without an offset is in UTC. */
export const clockSchema = z
  .string()
  .transform((text) => {
    const [, date = '', time = '12:00', offset = 'Z']: (string | undefined)[] = CLOCK.exec(text) ?? [];
    return new Date(Number.isNaN(parseDay(date)) ? NaN : `${date}T${time}${offset}`);
  })
  .refine((clock) => !Number.isNaN(clock.getTime()), {
    error: 'expected a date or a time, such as 2022-11-04, 2022-11-04T06:00 (UTC) or 2022-11-03T23:30-04:00',
  });

/** The real time, or the one at which the clock is held. */
export function clockNow({ clock }: { clock?: Date }): Date {
  return clock ?? new Date();
}

export function clockToday(settings: { clock?: Date }): Day {
  return dayAt(clockNow(settings));
}
