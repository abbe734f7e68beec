import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { useLayoutEffect, useState, type ReactNode } from 'react';
import { SignIn } from './pages/sign-in';
import { ClientContext, clientFor, hasStatus } from './session';
import { Shell } from './shell';
import { useStored } from './stored';
import { useTheme } from './theme';

export function App(): ReactNode {
  const [key, theme] = [useStored('key'), useTheme()];
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = theme;
  }, [theme]);
  return key === null ? <SignIn /> : <Session key={key} secret={key} />;
}

/** Each key has its own cache, so that none sees what another loaded. */
function Session({ secret }: { secret: string }): ReactNode {
  const [isRefused, setRefused] = useState(false);
  const [client] = useState(() => clientFor(secret));
  const [cache] = useState(() => {
    const onError = (error: Error): void => setRefused((before) => before || hasStatus(error, 401));
    return new QueryClient({
      queryCache: new QueryCache({ onError }),
      mutationCache: new MutationCache({ onError }),
      // A server on this machine is in reach even when the browser says that it is offline.
      defaultOptions: {
        queries: { retry: false, staleTime: 5000, networkMode: 'always' },
        mutations: { networkMode: 'always' },
      },
    });
  });
  if (isRefused)
    return <SignIn refusal="This key is not valid. It may have been revoked, or belong to another server." />;
  return (
    <ClientContext value={client}>
      <QueryClientProvider client={cache}>
        <Shell />
      </QueryClientProvider>
    </ClientContext>
  );
}
