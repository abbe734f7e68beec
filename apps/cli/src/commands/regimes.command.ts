import { InvalidArgumentError, Option, type Command } from 'commander';
import { addReadFlags } from '../feeds/read-flags';
import { integer } from '../options';
import type { RegimesOptions } from '../regimes/options';

const stateCount = integer(1, 64);

function amount(text: string): number {
  if (!/^(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text)) throw new InvalidArgumentError('Expected a number, 0 or more.');
  return Number(text);
}

function list(text: string): string[] {
  return text.split(',').map((item) => item.trim());
}

function stateCounts(text: string): number[] {
  return [...new Set(list(text).map(stateCount))].sort((a, b) => a - b);
}

function choice(flags: string, description: string, choices: string[]): Option {
  return new Option(flags, `${description} (default: ${choices[0]})`).choices(choices);
}

export function regimes(program: Command): void {
  const command = program
    .command('regimes')
    .description("fit a hidden Markov model to a file's columns as they are")
    .argument('<file>')
    .option('--columns <names>', 'the columns to use, with commas between (default: all)', list)

    .option('--states <n>', 'the number of states (default: 2, or the lowest BIC of --compare)', stateCount)
    .option('--compare <counts>', "compare numbers of states, such as 1,2,3, by AIC, BIC and Wald's test", stateCounts)
    .addOption(choice('--emission <kind>', "a state's distribution", ['gaussian', 'student-t', 'categorical']))
    .addOption(choice('--covariance <kind>', 'of the columns', ['full', 'diagonal', 'tied']))
    .option('--order <p>', "lags in Hamilton's switching-mean autoregression, or in the factor", integer(0, 12))
    .option('--factor', "Chauvet and Piger's switching dynamic factor")
    .addOption(
      new Option('--drift [size]', "let the factor's mean drift (default size: 0.03)")
        .argParser(amount)
        .implies({ factor: true }),
    )
    .option('--persistence <n>', 'a prior of this many stays in each state', amount)
    .addOption(choice('--start <kind>', "the first row's distribution", ['stationary', 'estimated']))
    .option('--restarts <n>', 'the number of starts to try (default: 10; 20 from 3 states)', integer(1, 10_000))
    .option('--seed <n>', 'of the random starts (default: 0)', integer(0, 2 ** 32 - 1))
    .option('--max-iterations <n>', 'for each start (default: 1000)', integer(1, 1_000_000))
    .option('--tolerance <x>', 'stop at this gain in log-likelihood; 0 runs every iteration (default: 1e-6)', amount)
    .option('--forecast <n>', 'forecast the states this many rows ahead', integer(0, 10_000), 3)
    .option('--last <n>', 'the number of rows in the table; --json has them all', integer(0, 100_000), 12);
  addReadFlags(command.optionsGroup('Reading the file:')).action(async (file: string, options: RegimesOptions) => {
    const { runRegimes } = await import('../regimes/run');
    await runRegimes(file, options, command);
  });
}
