/** Lets a suspect job have the process to itself, so that a crash is known to be its own and harms no other. */
export class Isolation {
  private readonly working = new Set<Promise<unknown>>();
  private lastAlone: Promise<unknown> = Promise.resolve();

  together<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.lastAlone.then(work);
    const ended: Promise<unknown> = Promise.allSettled([result]).then(() => this.working.delete(ended));
    this.working.add(ended);
    return result;
  }

  alone<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = Promise.all([this.lastAlone, ...this.working]).then(work);
    this.lastAlone = result.catch(() => undefined);
    return result;
  }
}
