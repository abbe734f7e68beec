#!/usr/bin/env node
import { isRefusal, errorMessage } from '@leadline/domain';
import { Command } from 'commander';
import { COMMANDS } from './commands';
import { say } from './output';

const program = new Command('leadline')
  .description('Point-in-time trading signals for freight and macro markets')
  .option('-C, --workspace <dir>', 'the workspace folder (default: the current one, or LEADLINE_WORKSPACE)')
  .option('--server <url>', 'go through this API, with the key in LEADLINE_KEY (default: LEADLINE_SERVER)')
  .option('--json', 'print one JSON document, and everything else on standard error')
  .configureHelp({ showGlobalOptions: true })
  .addHelpText('after', '\nStart with `leadline demo`, or make a workspace of your own with `leadline init DIR`.');
for (const register of COMMANDS) register(program);

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  const isSystemError = error instanceof Error && 'syscall' in error;
  if (isRefusal(error) || isSystemError) {
    const isDiskFull = (error as NodeJS.ErrnoException).code === 'ENOSPC';
    say(
      `error: ${isDiskFull ? `The disk is full. Free some space, then try again (${error.message})` : error.message}`,
    );
  } else if ((await import('@leadline/store')).isOutage(error)) {
    say(`error: The database cannot be used just now: ${errorMessage(error).trim().split('\n').at(-1) ?? ''}`);
  } else throw error;
  process.exitCode ??= 1;
}
