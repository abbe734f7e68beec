import type { Settings } from '@leadline/runtime';
import type { Command } from 'commander';
import { globalOptions, workspaceFolder } from './options';

/** This process's settings, unless the command goes through a server, which has its own. */
export async function directSettings(command: Command): Promise<Settings | undefined> {
  if (globalOptions(command).server ?? process.env.LEADLINE_SERVER) return undefined;
  return (await import('@leadline/runtime')).readSettings(workspaceFolder(command));
}
