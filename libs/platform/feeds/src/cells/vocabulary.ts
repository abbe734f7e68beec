import { cellText, type Cell } from './cell';

/** Lower-case words, so that `realtime_start`, `Realtime Start:` and `realtimeStart` are one header. */
function headerWords(cell: Cell | undefined): string {
  return cellText(cell)
    .slice(0, 100)
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .replace(/\(.*\)/, ' ')
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();
}

function headerTest(alternatives: string): (cell: Cell | undefined) => boolean {
  const pattern = new RegExp(`^(?:${alternatives})$`, 'u');
  const matchesNothing = pattern.test('');
  return (cell) => (/\p{L}/u.test(cellText(cell)) ? pattern.test(headerWords(cell)) : matchesNothing);
}

export const namesRelease = headerTest(
  'real ?time(?: start)?|(?:vintage|release|released|published|publication|revision|as ?of|known|available)(?: (?:date|on|at|from|time))?|pub date',
);
export const namesReleaseEnd = headerTest('real ?time end');
export const namesDate = headerTest(
  '(?:.* )?(?:date|datetime|timestamp)|date .*|\\w{1,5}date|dates|dt|ds|time(?: period)?|(?:ref|reference|obs) (?:period|month)|period|day|week(?: ending| ended)?|month|quarter|qtr|year|yr|year month|yyyymm(?:dd)?|datum|dato|data|fecha|jahr|monat|mois|année|année mois|日期|日付',
);
export const namesDayOfMonth = headerTest('day|tag|jour');
export const namesMonth = headerTest('month|mon|mo|period|monat|mois');
export const namesAnyPeriod = headerTest('period');
export const namesQuarter = headerTest('quarter|qtr|q|quartal');
export const namesWeek = headerTest('week|wk');

/** Says nothing about which series it is. */
export const namesPlainValue = headerTest(
  'values?|val|obs value|data value|observation|observations|wert|valeur|valor',
);
/** A field that every instrument has. */
export const namesQuoteField = headerTest('open|high|low|close|adj close|last|px last|last price|price|volume|vol');

/** A column that is a series' whole name. */
export const namesSeriesId = headerTest(
  'series(?: (?:id|code|key))?|seriesid|key|ticker|symbol|mnemonic|ric|unique id|cdid|sourcekey|vector',
);
/** A column that is part of a series' name. */
export const namesSeriesPart = headerTest(
  '(?:.* )?(?:name|id|code)|.* label|variable|entity|indicator|metric|measure|field|item|country|region|geo|ref area|location|route|port|commodity|product|instrument|security|asset|fund|isin|cusip|permno|sector|segment|tenor|maturity',
);

export const namesSheet = headerTest('(?:work)?sheet(?: name)?|tab(?: name)?');
export const namesContract = headerTest('(?:contract|expiry|expiration|delivery)(?: \\w+)?');
export const namesInstrument = headerTest('security|ticker|symbol|instrument');

/** Describes a value, and neither names nor holds one. */
export const namesAttribute = headerTest(
  '(?:.* )?(?:status|flags?|notes?|footnotes?|footnote codes|comments?|remarks?)|units?|unit mult|multiplier|scale|scalar .*|uom(?: id)?|coordinate|decimals?|source|freq|frequency|weekday|day of week|dow|day name|period name|month name|latest|line|(?:last )?(?:updated?|modified|created|loaded)(?: (?:at|on|date))?',
);
export const namesRowNumber = headerTest('|id|no|nr|n|row|index|idx|obs|unnamed 0|index level 0');
/** The first cell of a header row that describes the columns without naming them. */
export const namesAnnotation = headerTest(
  '(?:pre )?units?|(?:unit )?multiplier|(?:last )?updated?|(?:release|start|end) date|next release|currency|frequency|transform|factors|source|type|series type|data type|(?:.* )?notes?|scale',
);
export const namesSummary = headerTest(
  '(?:.* )?(?:total|totals|subtotal|sum|summe|gesamt|average|avg|mean|median|min|max|minimum|maximum|highest|lowest|count|std|stdev|ytd)(?: .*)?',
);
