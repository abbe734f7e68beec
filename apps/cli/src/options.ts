import { DEFAULT_PAGE, parseDay } from '@leadline/domain';
import { InvalidArgumentError, type Command } from 'commander';

export interface GlobalOptions {
  workspace?: string;
  server?: string;
  json?: boolean;
}

export function globalOptions(command: Command): GlobalOptions {
  return command.optsWithGlobals();
}

export function workspaceFolder(command: Command, fallback = '.'): string {
  return globalOptions(command).workspace ?? process.env.LEADLINE_WORKSPACE ?? fallback;
}

export function date(text: string): string {
  if (Number.isNaN(parseDay(text))) throw new InvalidArgumentError('Expected a date such as 2008-12-31.');
  return text;
}

export function integer(min: number, max: number): (text: string) => number {
  return (text) => {
    if (!/^-?\d+$/.test(text) || Number(text) < min || Number(text) > max)
      throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
    return Number(text);
  };
}

/** For an option that takes a list, with commas or by being repeated. */
export function names(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',')];
}

export function pageOptions(command: Command): Command {
  return command
    .option('--limit <n>', 'how many to show', integer(1, 1000), DEFAULT_PAGE)
    .option('--cursor <next>', 'go on where an earlier page ended');
}

export const ledgerId = integer(1, 2 ** 31 - 1);
