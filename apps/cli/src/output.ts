import type { Command } from 'commander';
import { globalOptions } from './options';

export type Cell = string | number | boolean | null | undefined;

/** Names and messages can come from users' files, and must not reach the terminal as escape sequences. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

function clearStatus(): void {
  if (process.stderr.isTTY) process.stderr.write('\r\u001B[K');
}

/** Prints anything that is not the command's result, on standard error. */
export function say(text: string): void {
  clearStatus();
  process.stderr.write(`${printable(text)}\n`);
}

export function sayNext({ next }: { next: string | null }): void {
  if (next) say(`There are older ones: --cursor ${next}`);
}

/** Shows a line on a terminal, which the next output replaces. */
export function showStatus(text: string): void {
  clearStatus();
  if (process.stderr.isTTY) process.stderr.write(printable(text).slice(0, (process.stderr.columns || 80) - 1));
}

/** Prints part of a result for people. With `--json` it is left out. */
export function show(command: Command, text: string): void {
  if (globalOptions(command).json || text === '') return;
  clearStatus();
  process.stdout.write(`${printable(text)}\n`);
}

/** Prints a command's result: the document with `--json`, and otherwise the text. */
export function print(command: Command, document: unknown, describe: () => string = () => ''): void {
  clearStatus();
  if (globalOptions(command).json)
    process.stdout.write(`${JSON.stringify(document, null, process.stdout.isTTY ? 2 : undefined)}\n`);
  else show(command, describe());
}

/** Rounds a number to a few significant digits, and shows a missing value as a dash. */
export function format(cell: Cell): string {
  if (cell === null || cell === undefined) return '-';
  if (typeof cell === 'boolean') return cell ? 'yes' : 'no';
  if (typeof cell === 'string' || Number.isInteger(cell)) return String(cell);
  const size = Math.abs(cell);
  if (size >= 10_000) return Math.round(cell).toLocaleString('en-US');
  if (size < 0.01) return size < 0.0001 ? cell.toExponential(1) : cell.toPrecision(2);
  return cell.toFixed(size >= 1000 ? 0 : size >= 10 ? 2 : 3);
}

/** Aligned columns, those of numbers to the right. */
export function table(head: string[], rows: Cell[][]): string {
  const lines = [head, ...rows.map((row) => row.map(format))];
  const columns = head.map((_, column) => ({
    width: lines.reduce((widest, line) => Math.max(widest, line[column].length), 0),
    isNumeric: lines.slice(1).every((line) => /^[-+]?[\d.]*(e[-+]\d+)?%?$/.test(line[column])),
  }));
  return lines
    .map((line) =>
      columns
        .map(({ width, isNumeric }, at) => (isNumeric ? line[at].padStart(width) : line[at].padEnd(width)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** A table of objects, headed by their keys in words. */
export function formatTable(rows: Record<string, Cell>[]): string {
  const keys = [...new Set(rows.flatMap(Object.keys))];
  return table(
    keys.map((key) => key.replace(/(?<=[a-z])[A-Z](?=[a-z]|$)/g, (capital) => ` ${capital.toLowerCase()}`)),
    rows.map((row) => keys.map((key) => row[key])),
  );
}
