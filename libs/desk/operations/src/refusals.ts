import { Refusal } from '@leadline/domain';

/** The request does not fit its operation's schema. */
export class InvalidRequest extends Refusal {
  constructor(readonly problems: string[]) {
    super(problems.join('\n'));
  }
}

/** The caller's key does not allow it. */
export class Forbidden extends Refusal {}

/** The request was sound, but the run that should answer it failed. */
export class RunFailed extends Refusal {}

/** An uploaded file could not be loaded. */
export class UnreadableUpload extends Refusal {}
