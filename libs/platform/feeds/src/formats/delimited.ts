import { Refusal } from '@leadline/domain';
import Papa from 'papaparse';
import type { Row } from '../cells/cell';
import { isSpelledDate } from '../cells/dates';
import { isNumber } from '../cells/numbers';
import { LIMITS, refuseBytesAbove } from '../limits';
import type { Sheet } from './sheet';
import type { Text } from './text';

/** The comma comes late, because it wins no tie: it also stands inside numbers. */
const DELIMITERS = ['\t', ';', '|', ',', ' '];

function parse(text: string, delimiter: string, unfinished: boolean): Papa.ParseResult<string[]> {
  const parser = new Papa.Parser({ delimiter, newline: '\n' });
  const result = parser.parse(text, 0, unfinished) as Papa.ParseResult<string[]>;
  // Columns lined up with spaces are parted by any number of them.
  return delimiter === ' ' ? { ...result, data: result.data.map((row) => row.filter((cell) => cell !== '')) } : result;
}

/** A cut within quotation marks would leave them open, to swallow the lines below. */
function startOfLine(line: string): string {
  const start = line.slice(0, 400);
  return start !== line && start.split('"').length % 2 === 0 ? `${start}"` : start;
}

/** The delimiter that leaves the most dates and numbers whole. Counting fields is misled by titles and decimal commas. */
function chooseDelimiter(head: string): string {
  const sample = head.split('\n', 200).map(startOfLine).join('\n');
  const scores = DELIMITERS.map((delimiter) => {
    if (!sample.includes(delimiter)) return 0;
    const rows = parse(sample, delimiter, false).data.filter((row) => row.length > 1);
    const score = rows.flat().reduce((sum, cell) => sum + (isNumber(cell) ? 1 : isSpelledDate(cell) ? 3 : 0), 0);
    return delimiter === ' ' ? score / 10 : score;
  });
  const best = Math.max(...scores);
  return best === 0 ? ',' : DELIMITERS[scores.indexOf(best)];
}

/**
 * Footnotes often hold quotation marks that nobody doubled. That is harmless unless the quoted text has swallowed a
 * date or a number, as it does when a mark is left open or a download is cut short.
 */
function swallowsData(row: string[], unclosed: boolean, delimiter: string): boolean {
  const suspects = row.filter((cell, at) => cell.includes('"') || (unclosed && at === row.length - 1));
  return suspects.some((cell) => {
    const pieces = cell
      .replaceAll('"', '')
      .split('\n')
      .flatMap((line) => line.split(delimiter));
    // A sentence may cite a year after a comma and a space.
    const isValue = (piece: string): boolean => !/^ \d{4}\.?$/.test(piece) && (isNumber(piece) || isSpelledDate(piece));
    return !/\p{L}/u.test(cell) || pieces.some(isValue);
  });
}

async function* readBatches(text: Text, delimiter: string): AsyncGenerator<Row[]> {
  let rest = '';
  let rowsBefore = 0;
  const take = (unfinished: boolean): Row[] => {
    const { data, errors, meta } = parse(rest, delimiter, unfinished);
    // A row has an error for each stray mark, and its last says whether the quotation was ever closed.
    const faults = new Map(errors.map((error) => [error.row, error]));
    const broken = [...faults.values()].find(
      ({ row = 0, code }) => row < data.length && swallowsData(data[row], code === 'MissingQuotes', delimiter),
    );
    if (broken) throw new Refusal(`row ${rowsBefore + (broken.row ?? 0) + 1} has a quotation mark that is not closed`);
    rowsBefore += data.length;
    rest = rest.slice(meta.cursor);
    return data;
  };
  for await (const chunk of text.chunks()) {
    rest += chunk;
    yield take(true);
    refuseBytesAbove(rest.length, LIMITS.rowBytes, `row ${rowsBefore + 1}, which may lack a closing quotation mark,`);
  }
  // Old DOS programs end a file with Ctrl-Z.
  rest = rest.replaceAll('\x1a', '');
  yield take(false);
}

export function delimitedSheet(text: Text, stated: string | undefined): Sheet {
  const delimiter = stated ?? chooseDelimiter(text.head);
  return {
    delimiter,
    description: `${text.encoding} text, delimited by ${JSON.stringify(delimiter)}`,
    batches: readBatches(text, delimiter),
  };
}
