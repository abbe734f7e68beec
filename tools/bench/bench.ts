import { cpus } from 'node:os';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { glob } from 'tinyglobby';
import type { Suite } from './suite';

const chosen = process.argv.slice(2);
console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`);

for (const path of (await glob('tools/bench/suites/*.ts', { absolute: true })).sort()) {
  if (chosen.length > 0 && !chosen.some((prefix) => basename(path).startsWith(prefix))) continue;
  const { default: measure } = (await import(pathToFileURL(path).href)) as { default: Suite };
  const { title, head, rows } = await measure();
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n## ${title}\n\n${lines.join('\n')}`);
}
