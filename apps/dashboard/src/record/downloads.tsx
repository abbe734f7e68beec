import type { StoredBacktest } from '@leadline/domain';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { PROGRESS_MILLISECONDS } from '../queries';
import { readStored } from '../stored';

const UNDER_WAY = 202;

/** A plain link cannot carry the key, so the page fetches the file and hands it to the browser. */
async function download({ run, strategy }: StoredBacktest, table: string): Promise<void> {
  const headers = { authorization: `Bearer ${readStored('key') ?? ''}` };
  const ask = (): Promise<Response> => fetch(`v1/backtests/${run}/tables/${table}?format=csv`, { headers });
  let reply = await ask();
  while (reply.status === UNDER_WAY) {
    await new Promise((resolve) => setTimeout(resolve, PROGRESS_MILLISECONDS));
    reply = await ask();
  }
  if (!reply.ok) throw new Error(((await reply.json()) as { message: string }).message);
  const href = URL.createObjectURL(await reply.blob());
  Object.assign(document.createElement('a'), { href, download: `${strategy}-${table}.csv` }).click();
  URL.revokeObjectURL(href);
}

/** The tables of `leadline backtest --export`. */
export function Downloads({ backtest }: { backtest: StoredBacktest }): ReactNode {
  const { mutate, isPending, error } = useMutation({ mutationFn: (table: string) => download(backtest, table) });
  const tables = ['decisions', 'features', ...('daily' in backtest.exhibits ? ['trades', 'daily'] : [])];
  return (
    <span className="start-run">
      {tables.map((table) => (
        <button key={table} className="link" disabled={isPending} onClick={() => mutate(table)}>
          {table}.csv
        </button>
      ))}
      {error && (
        <span className="trouble" role="alert">
          {error.message}
        </span>
      )}
    </span>
  );
}
