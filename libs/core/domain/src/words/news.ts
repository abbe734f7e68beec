import type { News } from '../event';

/** An event as one line for people. */
export function describeNews({ type, data }: News): string {
  switch (type) {
    case 'signal': {
      const remarks = [
        `signal ${data.id}`,
        data.corrects && `corrects ${data.corrects}`,
        data.expiredAtPublication && 'EXPIRED',
      ];
      return `${data.strategy} as of ${data.asOf} (${remarks.filter(Boolean).join(', ')}): ${data.summary}`;
    }
    case 'retraction':
      return `${data.strategy} as of ${data.asOf} (signal ${data.signal}) is RETRACTED: ${data.reason}`;
    case 'pause':
      return `${data.strategy} is paused: ${data.reason}`;
    case 'resume':
      return `${data.strategy} is resumed.`;
  }
}
