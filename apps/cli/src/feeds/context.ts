import { resolve } from 'node:path';
import type { FeedContext } from '@leadline/feeds';
import type { Command } from 'commander';
import { workspaceFolder } from '../options';

/** The context for fetching a feed as if it had never been loaded. */
export function freshContext(name: string, command: Command): FeedContext {
  return { name, workspace: resolve(workspaceFolder(command)), env: process.env, cursors: {}, trusted: true };
}
