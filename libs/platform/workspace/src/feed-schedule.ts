import { errorMessage, type Feed, type FeedSchedule } from '@leadline/domain';
import { CronExpressionParser } from 'cron-parser';
import type { Problem } from './schema-errors';

export function nextFetchAfter(instant: Date, { cron, timeZone = 'UTC' }: FeedSchedule): Date {
  // The seed makes every replica choose the same value for an `H`.
  return CronExpressionParser.parse(cron, { currentDate: instant, tz: timeZone, hashSeed: cron }).next().toDate();
}

export function checkSchedule({ schedule, source }: Feed): Problem[] {
  if (!schedule) return [];
  if (source === 'push') return [{ path: ['schedule'], message: 'a push feed has nothing to fetch' }];
  const path = ['schedule', 'cron'];
  // The parser would fill in missing fields from the left, and so fetch far more often than was meant.
  if (!/^(?:@\w+|(?:\S+\s+){4,5}\S+)$/.test(schedule.cron.trim()))
    return [{ path, message: 'expected minute, hour, day, month and weekday, such as "30 8 * * 1-5"' }];
  try {
    nextFetchAfter(new Date(), schedule);
    return [];
  } catch (error) {
    return [{ path, message: errorMessage(error) }];
  }
}
