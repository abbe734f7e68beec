import { RECHECK_MILLISECONDS, type Store, type Topic } from '@leadline/store';

/** A value from the store that is read again once it has changed, and in any case after a second. */
export class Recent<Value> {
  private value?: Promise<Value>;
  private readAt = 0;

  constructor(
    store: Store,
    topic: Topic,
    private readonly read: () => Promise<Value>,
  ) {
    store.changes.on(topic, () => (this.value = undefined));
  }

  get(): Promise<Value> {
    const now = performance.now();
    if (!this.value || now - this.readAt > RECHECK_MILLISECONDS) [this.value, this.readAt] = [this.read(), now];
    return this.value;
  }
}
