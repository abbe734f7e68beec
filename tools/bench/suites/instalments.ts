import { TestWorkspace } from '@leadline/testing';
import { timed } from '../processes';
import type { Suite } from '../suite';

const COUNTS = [1, 1000, 4000, 16_000];

async function measure(count: number): Promise<string[]> {
  const files = Array.from({ length: count }, (_, day): [string, string] => {
    const date = new Date(Date.UTC(1980, 0, 1 + day)).toISOString().slice(0, 10);
    return [`data/px-${date}.csv`, `date,PX\n${date},${(100 + Math.sin(day * day)).toFixed(4)}\n`];
  });
  const workspace = new TestWorkspace().write({
    'feeds/px.yaml': 'source: file\npath: data\nread: { frequency: daily }\n',
    ...Object.fromEntries(files),
  });
  try {
    const ingest = async (): Promise<string> => (await timed(() => workspace.json('ingest'))).cpu.toFixed(1);
    return [String(count), await ingest(), await ingest()];
  } finally {
    await workspace.remove();
  }
}

const instalments: Suite = async () => {
  const rows: string[][] = [];
  for (const count of COUNTS) rows.push(await measure(count));
  return {
    title: 'A folder of one-row files into a local store: seconds of CPU',
    head: ['Files', 'First load', 'Unchanged'],
    rows,
  };
};
export default instalments;
