import { readFile, writeFile } from 'node:fs/promises';
import type { OperationsClient } from '@leadline/client';
import { RECESSIONS_SERIES, Refusal, type Backtest } from '@leadline/domain';
import { packagePath } from '@leadline/runtime';
import { say } from './output';

async function dataUrl(file: string, type: string): Promise<string> {
  return `data:${type};charset=utf-8;base64,${await readFile(packagePath(`dist/dashboard/${file}`), 'base64')}`;
}

/** The dashboard's script, its styles and one backtest, as a page whose policy lets it request nothing. */
export async function writeReport(path: string, backtest: Backtest, client: OperationsClient): Promise<void> {
  const definition = (await client.strategies()).find(({ name }) => name === backtest.strategy)?.definition;
  const series = await client.listSeries();
  const hasRecessions = !backtest.simulated && series.some(({ name }) => name === RECESSIONS_SERIES);
  const contents = {
    backtest,
    definition,
    series: series.filter(({ name }) => name === definition?.evaluate.reference),
    recessions: hasRecessions ? (await client.series(RECESSIONS_SERIES)).observations : undefined,
    ...(await client.request('GET /v1/strategies/{name}/search', { name: backtest.strategy })),
    writtenAt: new Date(),
  };
  // Each "<" is escaped, so that a user's text cannot close the script element.
  const json = JSON.stringify(contents).replaceAll('<', '\\u003c');
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src data:; style-src data:">
<link rel="stylesheet" href="${await dataUrl('dashboard.css', 'text/css')}">
<div id="root"></div>
<script id="report" type="application/json">${json}</script>
<script type="module" src="${await dataUrl('dashboard.js', 'text/javascript')}"></script>
</html>
`;
  await writeFile(path, page).catch((error: unknown) => {
    throw new Refusal(`Cannot write the report: ${(error as Error).message}`);
  });
  say(`Wrote ${path}`);
}
