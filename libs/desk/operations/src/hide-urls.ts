/** What people wrote for readers, where a link is meant to be seen. */
const PROSE = new Set(['description', 'reason']);

/** A feed's URL may hold a token, and turns up in the sources, warnings and errors of loads. */
export function hideUrls<Value>(value: Value): Value {
  if (typeof value === 'string') return value.replace(/https?:\/\/\S*[^\s:.,]/gi, '(a URL)') as Value;
  if (Array.isArray(value)) return value.map(hideUrls) as Value;
  if (typeof value !== 'object' || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  const entries = Object.entries(value).map(([key, field]: [string, unknown]) => [
    key,
    PROSE.has(key) ? field : hideUrls(field),
  ]);
  return Object.fromEntries(entries) as Value;
}
