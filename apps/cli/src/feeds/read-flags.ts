import { isRefusal, readSettingsSchema, Refusal, type ReadSettings } from '@leadline/domain';
import { Option, type Command } from 'commander';
import { z } from 'zod';

const SETTINGS = Object.entries(readSettingsSchema.shape);

function toFlag(key: string): string {
  return `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** One flag for each of a feed's reading keys. */
export function addReadFlags(command: Command): Command {
  for (const [key, schema] of SETTINGS) {
    const type = schema.unwrap();
    const isList = type instanceof z.ZodArray;
    const option = new Option(`${toFlag(key)} <${isList ? 'list' : 'value'}>`, schema.description);
    if (type instanceof z.ZodEnum) option.choices(type.options);
    else if (isList)
      option.argParser((text) =>
        text
          .split(',')
          .map((item) => item.trim())
          .filter(Boolean),
      );
    else if (type instanceof z.ZodNumber) option.argParser(Number);
    else if (key === 'delimiter') option.argParser((text) => text.replace(/^(?:\\t|tab)$/, '\t'));
    command.addOption(option);
  }
  return command;
}

export function parseReadFlags(options: Record<string, unknown>): ReadSettings {
  const given = SETTINGS.flatMap(([key]) => (key in options ? [[key, options[key]]] : []));
  const { data, error } = readSettingsSchema.safeParse(Object.fromEntries(given));
  if (error) throw new Refusal(`${toFlag(String(error.issues[0].path[0]))}: ${error.issues[0].message}`);
  return data;
}

/** The reader names settings as a feed's YAML writes them. On the command line they are flags. */
export function rethrowWithFlags(error: unknown): never {
  if (!isRefusal(error)) throw error;
  const asFlag = (whole: string, key: string, value?: string): string =>
    key in readSettingsSchema.shape
      ? `${toFlag(key)}${value === undefined ? '' : `=${value.replace(/^\[(.*)\]$/, '$1') || "''"}`}`
      : whole;
  throw new Refusal(error.message.replace(/`(\w+)(?:: ([^`]*))?`/g, asFlag));
}
