/** Each month in English first, then in German, French, Spanish, Italian, Dutch, Portuguese and the Nordic languages. */
const NAMES = [
  'january januar jänner janvier enero gennaio januari janeiro',
  'february februar février fevrier febrero febbraio februari fevereiro',
  'march märz mrz mars marzo maart mrt março marts',
  'april avril abril aprile',
  'may mai mayo maggio mei maio maj',
  'june juni juin junio giugno junho',
  'july juli juillet julio luglio julho',
  'august août aout agosto augustus augusti',
  'september septembre septiembre settembre setembro',
  'october oktober octobre octubre ottobre outubro',
  'november novembre noviembre novembro',
  'december dezember décembre decembre diciembre dicembre dezembro desember',
].map((names) => names.split(' '));

/** The month, from 1, that a lower-case name or its first letters stand for. */
export function monthNamed(word: string): number | undefined {
  const fits = (names: string[]): boolean => word.length >= 3 && names.some((name) => name.startsWith(word));
  const first = NAMES.findIndex(fits);
  return first >= 0 && first === NAMES.findLastIndex(fits) ? first + 1 : undefined;
}
