import { z } from 'zod';
import { lineSchema } from './scalars';
import type { Retraction, Signal } from './signal';

export const reasonSchema = z.strictObject({ reason: lineSchema.min(1).describe('Subscribers see this') });

export const pauseSchema = z.object({ strategy: z.string(), reason: z.string(), pausedAt: z.iso.datetime() });
export type Pause = z.infer<typeof pauseSchema>;

/** What subscribers hear of. */
export type News =
  | { type: 'signal'; data: Signal }
  | { type: 'retraction'; data: Retraction & { signal: string; strategy: string; asOf: string } }
  | { type: 'pause'; data: Pause }
  | { type: 'resume'; data: { strategy: string; resumedAt: string } };

/** `sequence` rises in the order of commits, and is the stream's `Last-Event-ID`. */
export type StreamEvent = News & { sequence: number };

/** A signal's event has the signal's id. */
export type StoredEvent = StreamEvent & { id: string; time: string };
