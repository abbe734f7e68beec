import { destination, pino, type Bindings, type DestinationStream, type LogFn } from 'pino';

/** The part of pino that Leadline uses. It is a class, so that Nest can inject the logger by its type. */
export abstract class Logger {
  abstract debug: LogFn;
  abstract info: LogFn;
  abstract warn: LogFn;
  abstract error: LogFn;
  abstract child(bindings: Bindings): Logger;
}

/** Cuts each URL in the text down to its origin, since a token may be anywhere after it. It leaves JSON valid. */
export function withoutUrlPaths(text: string): string {
  return text.replace(/(https?:\/\/)(?:[^\s"\\/?#]*@)?([^\s"\\/?#]+)([^\s"\\]*)/gi, (_, scheme, host, rest) =>
    rest === '' ? `${scheme}${host}` : `${scheme}${host}/...`,
  );
}

/** JSON lines on standard error, which leaves standard output to results. */
export function createLogger(level: string, output: DestinationStream = destination({ fd: 2, sync: true })): Logger {
  return pino(
    {
      level,
      formatters: { level: (label) => ({ level: label }) },
      timestamp: pino.stdTimeFunctions.isoTime,
      hooks: { streamWrite: withoutUrlPaths },
    },
    output,
  );
}
