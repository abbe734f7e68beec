import { didYouMean } from '@leadline/domain';

/** A mistake in a strategy's file, and the key that holds it. */
export interface Problem {
  path: PropertyKey[];
  message: string;
}

/** A problem unless the name is known. `what` completes the sentence "NAME is not ...". */
export function* oneOf(name: string, known: string[], what: string, path: PropertyKey[]): Iterable<Problem> {
  if (known.includes(name)) return;
  const choices = known.length > 0 ? ` Choose from: ${known.join(', ')}` : '';
  yield { path, message: `"${name}" is not ${what}.${didYouMean(name, known) || choices}` };
}

/** Moves the problems of one part of a file under that part's key. */
export function* under(prefix: PropertyKey[], problems: Iterable<Problem>): Iterable<Problem> {
  for (const { path, message } of problems) yield { path: [...prefix, ...path], message };
}
