import type { Writable } from 'node:stream';
import { inScope, type Scope } from '@leadline/domain';
import type { EventTail } from './event-tail';

/** One reader, with a position of its own. Nothing is queued for it: a slow one falls behind, and reads on from the store. */
export class Subscriber {
  private isSending = false;
  private stalledBeats = 0;

  constructor(
    private readonly output: Writable,
    private readonly tail: EventTail,
    private readonly scope: Scope,
    private position: number,
  ) {
    output.on('drain', () => {
      this.stalledBeats = 0;
      this.wake();
    });
  }

  wake(): void {
    if (!this.isSending) this.send().catch(() => this.end());
  }

  /** Keeps proxies from closing an idle stream, and drops a reader that has taken nothing for four beats. */
  beat(): void {
    if (!this.output.writableNeedDrain) this.output.write(':\n\n');
    else if (++this.stalledBeats >= 4) this.end();
  }

  end(): void {
    this.output.destroy();
  }

  private isReady(): boolean {
    return !this.output.destroyed && !this.output.writableNeedDrain;
  }

  private async send(): Promise<void> {
    this.isSending = true;
    while (this.position < this.tail.head && this.isReady()) {
      for (const { sequence, strategy, bytes } of await this.tail.after(this.position)) {
        if (!this.isReady()) break;
        if (inScope(this.scope, strategy)) this.output.write(bytes);
        this.position = sequence;
      }
    }
    this.isSending = false;
  }
}
