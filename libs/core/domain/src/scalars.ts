import { z } from 'zod';

export const dateSchema = z.iso.date({ error: 'expected a date such as 2008-12-31' });

/** Whole days, written as `45d`. */
export const durationSchema = z
  .templateLiteral([z.int().min(0), 'd'], { error: 'expected a number of days, such as 45d' })
  .refine((text) => /^\d{1,5}d$/.test(text), { error: 'expected 0d to 99999d' });
export type Duration = z.infer<typeof durationSchema>;

export function daysIn(duration: Duration): number {
  return Number.parseInt(duration, 10);
}

/** A name, label or reason. */
export const lineSchema = z
  .string()
  .trim()
  .max(500)
  .refine((text) => !/\p{Cc}/u.test(text), { error: 'expected one line of text' });

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const timeZoneSchema = z
  .string()
  .refine((zone) => zone === 'UTC' || isTimeZone(zone), 'expected a zone such as Europe/London');
