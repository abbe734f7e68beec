import { describeNews } from '@leadline/domain';
import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { reloadAll } from './queries';
import { hasStatus, useClient } from './session';

interface Live {
  connection: 'connecting' | 'live' | 'offline';
  /** The last event, in words. */
  news: string;
}

/** Follows the stream, and reloads what each event makes stale. */
export function useLive(): Live {
  const [client, cache] = [useClient(), useQueryClient()];
  const [connection, setConnection] = useState<Live['connection']>('connecting');
  const [news, setNews] = useState('');

  useEffect(() => {
    const stop = new AbortController();
    const reload = (): void => reloadAll(cache);
    const onOpen = (): void => {
      setConnection('live');
      reload();
    };
    const onDrop = (): void => setConnection('offline');
    const follow = async (): Promise<void> => {
      try {
        for await (const event of client.stream({ signal: stop.signal, onOpen, onDrop })) {
          setNews(describeNews(event));
          reload();
        }
      } catch (error) {
        onDrop();
        // A restored store has no event at the position where the page left off, so the page starts again from now.
        if (hasStatus(error, 400)) await follow();
        // The key was refused, and reloading shows that.
        else reload();
      }
    };
    void follow();
    return () => stop.abort();
  }, [client, cache]);

  return { connection, news };
}
