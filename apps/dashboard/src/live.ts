import { describeNews } from '@leadline/domain';
import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { useClient } from './session';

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
    const reload = (): void => {
      for (const name of ['board', 'signals', 'runs']) void cache.invalidateQueries({ queryKey: [name] });
    };
    const onOpen = (): void => {
      setConnection('live');
      reload();
    };
    const onDrop = (): void => setConnection('offline');
    const follow = async (): Promise<void> => {
      for await (const event of client.stream({ signal: stop.signal, onOpen, onDrop })) {
        setNews(describeNews(event));
        reload();
      }
    };
    // The stream gives up only when it is refused. Reloading then shows why.
    follow().catch(() => {
      onDrop();
      reload();
    });
    return () => stop.abort();
  }, [client, cache]);

  return { connection, news };
}
