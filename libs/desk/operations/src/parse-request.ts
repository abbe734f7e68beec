import type { z } from 'zod';
import { InvalidRequest } from './refusals';

/** A large body could otherwise be answered with a far larger list. */
const MOST_PROBLEMS = 50;

export function parseRequest<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const { data, error } = schema.safeParse(input);
  if (!error) return data;
  const issues = error.issues.slice(0, MOST_PROBLEMS);
  throw new InvalidRequest(
    issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message)),
  );
}
