import { destination, pino, type Bindings, type LogFn } from 'pino';

/** The part of pino that Leadline uses. It is a class, so that Nest can inject the logger by its type. */
export abstract class Logger {
  abstract debug: LogFn;
  abstract info: LogFn;
  abstract warn: LogFn;
  abstract error: LogFn;
  abstract child(bindings: Bindings): Logger;
}

/** JSON lines on standard error, which leaves standard output to results. */
export function createLogger(level: string): Logger {
  return pino(
    { level, formatters: { level: (label) => ({ level: label }) }, timestamp: pino.stdTimeFunctions.isoTime },
    destination({ fd: 2, sync: true }),
  );
}
