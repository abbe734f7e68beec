/** Writes `example/data/macro`. Needs Debian's `gretl-data`; run it with `npx tsx tools/example/extract-macro.ts`. */
import { readFileSync, writeFileSync } from 'node:fs';
import { firstDayOf, formatDay, parseDay, periodIndex, type Frequency } from '@leadline/domain';

const DATABASE = '/usr/share/gretl/db/fedstl';
const SERIES = ['GDPC1', 'CPIAUCSL', 'PAYEMS', 'INDPRO', 'W875RX1', 'HOUST', 'BOPTIMP', 'TB3MS', 'UNRATE', 'AWHMAN'];
const LAST_LABELLED_MONTH = '2022-08';

/** The NBER's `peak..trough` months. The chronology opens at a trough, so the first peak only marks its start. */
const BUSINESS_CYCLES = `
  1854-11..1854-12 1857-06..1858-12 1860-10..1861-06 1865-04..1867-12 1869-06..1870-12 1873-10..1879-03
  1882-03..1885-05 1887-03..1888-04 1890-07..1891-05 1893-01..1894-06 1895-12..1897-06 1899-06..1900-12
  1902-09..1904-08 1907-05..1908-06 1910-01..1912-01 1913-01..1914-12 1918-08..1919-03 1920-01..1921-07
  1923-05..1924-07 1926-10..1927-11 1929-08..1933-03 1937-05..1938-06 1945-02..1945-10 1948-11..1949-10
  1953-07..1954-05 1957-08..1958-04 1960-04..1961-02 1969-12..1970-11 1973-11..1975-03 1980-01..1980-07
  1981-07..1982-11 1990-07..1991-03 2001-03..2001-11 2007-12..2009-06 2020-02..2020-04`;

/** `first..last` months. `example/README.md` gives each span's source. */
const FREIGHT_RECESSIONS = `
  1981-02..1982-11 1984-04..1985-07 1988-12..1989-07 1990-08..1991-03 1994-12..1996-01 1999-12..2001-10
  2007-12..2009-06 2015-01..2016-12 2018-10..2020-05 2022-03..${LAST_LABELLED_MONTH}`;

function write(name: string, frequency: Frequency, firstPeriod: number, values: number[]): void {
  const rows = values.map((value, row) => `${formatDay(firstDayOf(firstPeriod + row, frequency))},${value}\n`);
  writeFileSync(`example/data/macro/${name}.csv`, `observation_date,${name}\n${rows.join('')}`);
}

function shortestDecimal(float32: number): number {
  for (let digits = 1; ; digits++) {
    const decimal = Number(float32.toPrecision(digits));
    if (Math.fround(decimal) === float32) return decimal;
  }
}

/** The index has two lines for each series; the data file has their float32 values, one series after another. */
function extractDatabase(): void {
  const data = readFileSync(`${DATABASE}.bin`);
  const entries = readFileSync(`${DATABASE}.idx`, 'latin1').matchAll(/^(\S+) .*\n(\w) +(\d+)\D?(\d*).* n = (\d+)$/gm);
  let offset = 0;
  for (const [, id, code, year, period, count] of entries) {
    const name = id.toUpperCase();
    if (SERIES.includes(name)) {
      const values = Array.from({ length: Number(count) }, (_, row) => data.readFloatLE(4 * (offset + row)));
      const [frequency, perYear] = code === 'Q' ? (['quarterly', 4] as const) : (['monthly', 12] as const);
      write(name, frequency, Number(year) * perYear + Number(period) - 1, values.map(shortestDecimal));
    }
    offset += Number(count);
  }
  if (4 * offset !== data.length) throw new Error('The index does not account for the whole data file');
}

function monthIndex(month: string): number {
  return periodIndex(parseDay(`${month}-01`), 'monthly');
}

function writeIndicator(name: string, firstMonth: string, spans: string, monthsSkipped: number): void {
  const first = monthIndex(firstMonth);
  const values = new Array<number>(monthIndex(LAST_LABELLED_MONTH) - first + 1).fill(0);
  for (const span of spans.trim().split(/\s+/)) {
    const [from, to] = span.split('..').map(monthIndex);
    values.fill(1, from + monthsSkipped - first, to + 1 - first);
  }
  write(name, 'monthly', first, values);
}

extractDatabase();
// In FRED's convention a recession starts in the month after the peak.
writeIndicator('USREC', '1854-12', BUSINESS_CYCLES, 1);
writeIndicator('FREIGHTREC', '1980-01', FREIGHT_RECESSIONS, 0);
