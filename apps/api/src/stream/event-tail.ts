import type { StoredEvent } from '@leadline/domain';
import type { Store } from '@leadline/store';

const KEPT = 500;
const PAGE = 200;

/** An event as it goes on the wire, encoded once for all subscribers. */
export interface Frame {
  sequence: number;
  strategy: string;
  bytes: Buffer;
}

function encodeFrame({ sequence, type, data }: StoredEvent): Frame {
  const bytes = Buffer.from(`id: ${sequence}\nevent: ${type}\ndata: ${JSON.stringify(data)}\n\n`);
  return { sequence, strategy: data.strategy, bytes };
}

/** Reads the stored events, and keeps the newest of them in memory. */
export class EventTail {
  private frames: Frame[] = [];
  /** `frames` holds every event after this one. */
  private floor: number;

  constructor(
    private readonly events: Store['events'],
    public head: number,
  ) {
    this.floor = head;
  }

  /** Reads the next page of new events, and says whether there were any. Calls must not overlap. */
  async advance(): Promise<boolean> {
    const fresh = (await this.events.after(this.head, PAGE)).map(encodeFrame);
    if (fresh.length === 0) return false;
    const all = [...this.frames, ...fresh];
    this.floor = all.at(-KEPT - 1)?.sequence ?? this.floor;
    this.frames = all.slice(-KEPT);
    this.head = fresh[fresh.length - 1].sequence;
    return true;
  }

  async after(position: number): Promise<Frame[]> {
    if (position < this.floor) return (await this.events.after(position, PAGE)).map(encodeFrame);
    return this.frames.slice(this.frames.findLastIndex(({ sequence }) => sequence <= position) + 1);
  }
}
