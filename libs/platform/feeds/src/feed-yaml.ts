import type { ReadSettings } from '@leadline/domain';
import { Document, isMap, visit } from 'yaml';

/** The text of a new feed's file. */
export function writeYaml(keys: object, read: ReadSettings, series: Record<string, object>): string {
  const document = new Document({ ...keys, ...(Object.keys(read).length > 0 && { read }), series });
  visit(document, {
    Map(_, map, path) {
      map.flow = path.filter(isMap).length > 1;
    },
  });
  const advice =
    "# A lag is the time from a period's end to its release. These are defaults: too short a lag lets a backtest cheat.\n# To rename a series, write NEW_NAME: { from: its name here }.";
  return document.toString({ lineWidth: 0 }).replace(/^series:/m, `${advice}\n$&`);
}
