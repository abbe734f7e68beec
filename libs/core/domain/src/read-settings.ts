import { z } from 'zod';
import { FREQUENCIES } from './calendar';

const column = z.coerce.string<string | number>().min(1);

/** Everything that the file reader infers can be said instead. */
export const readSettingsSchema = z.strictObject({
  format: z.enum(['csv', 'excel', 'json', 'jsonl', 'parquet']).optional().describe('The kind of file; csv covers TSV'),
  encoding: z.string().optional().describe('The text encoding, such as windows-1252 (default: utf-8)'),
  delimiter: z.string().length(1).optional().describe('The character between cells'),
  sheet: column.optional().describe('Reads only this sheet of a workbook, or this dotted path of a JSON document'),
  table: z.int().min(1).optional().describe('Reads only this table, counting from 1 in the order of the preview'),
  skipRows: z.int().min(0).optional().describe('Rows to pass over at the top'),
  headerRow: z.int().min(0).optional().describe('The number of the row that names the columns; 0 when there is none'),
  layout: z.enum(['down', 'across']).optional().describe('Whether periods run down a column or across a row'),
  dateColumn: column.optional().describe('The column of periods, by header or letter'),
  valueColumns: z.array(column).min(1).optional().describe('The only columns to read values from, by header or letter'),
  nameColumns: z.array(column).optional().describe('The columns that name the series of each row, by header or letter'),
  releaseColumn: column.optional().describe("The column of each value's release date, by header or letter"),
  vintages: z.enum(['columns', 'none']).optional().describe('Takes dated headers as vintages, or ignores all vintages'),
  dateOrder: z.enum(['dmy', 'mdy', 'ymd']).optional().describe('The order of day, month and year in 01/02/03'),
  timeZone: z.string().optional().describe('The zone whose calendar dates the timestamps, such as Asia/Singapore'),
  frequency: z.enum(FREQUENCIES).optional().describe('The frequency of every series in the file'),
  decimal: z.enum(['point', 'comma']).optional().describe('The decimal mark; the other one groups thousands'),
  percent: z.enum(['points', 'fraction']).optional().describe('Reads 2.5% as 2.5 (the default) or as 0.025'),
  missing: z
    .array(z.coerce.string<string | number>())
    .optional()
    .describe('More marks of a missing value, such as -999'),
  name: z.string().min(1).optional().describe("Each series' name; {file} and {series} stand for the inferred parts"),
});
export type ReadSettings = z.infer<typeof readSettingsSchema>;
