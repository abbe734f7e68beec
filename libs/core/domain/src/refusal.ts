/** A problem with the user's input or data. It is shown without a stack trace, and trying again cannot help. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}

/** Goes by name, because an error loses its class on the way out of a worker thread. */
export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && error.name === 'Refusal';
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The user named something that does not exist. */
export class NotFound extends Refusal {}

/** A strategy cannot decide until more data arrives. */
export class Waiting extends Refusal {}
