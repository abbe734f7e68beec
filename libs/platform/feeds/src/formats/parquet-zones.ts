import { tableFromIPC, Type } from '@uwdata/flechette';
import type { FileMetaData } from 'hyparquet';
import { z } from 'zod';

const pandasMetadata = z.object({
  columns: z.array(
    z.object({ field_name: z.string().nullish(), metadata: z.object({ timezone: z.string().nullish() }).nullish() }),
  ),
});

/** Parquet stores a zoned timestamp in UTC. Arrow's writers keep the zone in their schema, and fastparquet in pandas'. */
export function columnZones({ key_value_metadata: entries = [] }: FileMetaData): Map<string, string> {
  const [arrow, pandas] = ['ARROW:schema', 'pandas'].map((name) => entries.find(({ key }) => key === name)?.value);
  if (arrow !== undefined) {
    const { fields } = tableFromIPC(new Uint8Array(Buffer.from(arrow, 'base64'))).schema;
    return new Map(
      fields.flatMap(({ name, type }) =>
        type.typeId === Type.Timestamp && type.timezone ? [[name, type.timezone]] : [],
      ),
    );
  }
  const columns = pandas === undefined ? [] : pandasMetadata.parse(JSON.parse(pandas)).columns;
  return new Map(
    columns.flatMap(({ field_name: name, metadata }) =>
      name && metadata?.timezone ? [[name, metadata.timezone]] : [],
    ),
  );
}

/** Returns a function that gives the zone's offset at an instant, such as +01:00. */
function offsetFinder(zone: string): (instant: Date) => string {
  const fixed = /^(?:UTC)?([+-]\d\d:\d\d)$/.exec(zone);
  if (fixed) return () => fixed[1];
  const format = new Intl.DateTimeFormat('en', { timeZone: zone, timeZoneName: 'longOffset' });
  return (instant) => /[+-]\d\d:\d\d(?::\d\d)?$/.exec(format.format(instant))?.[0] ?? '+00:00';
}

/** Returns a function that writes an instant as the zone's clocks showed it, with the offset. */
export function zonedFormatter(zone: string): (instant: Date) => string {
  const offsetAt = offsetFinder(zone);
  const texts = new Map<number, string>();
  return (instant) => {
    let text = texts.get(instant.getTime());
    if (text === undefined) {
      const offset = offsetAt(instant);
      const [hours, minutes, seconds = 0] = offset.slice(1).split(':').map(Number);
      const shift = (offset.startsWith('-') ? -1000 : 1000) * (hours * 3600 + minutes * 60 + seconds);
      text = new Date(instant.getTime() + shift).toISOString().replace('Z', offset.slice(0, 6));
      texts.set(instant.getTime(), text);
    }
    return text;
  };
}
