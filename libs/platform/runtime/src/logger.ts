import { destination, pino, type Logger } from 'pino';

export type { Logger };

/** JSON lines on standard error, which leaves standard output to results. */
export function createLogger(level: string): Logger {
  return pino(
    { level, formatters: { level: (label) => ({ level: label }) }, timestamp: pino.stdTimeFunctions.isoTime },
    destination({ fd: 2, sync: true }),
  );
}
