import {
  DELIVERY_STATUSES,
  WEBHOOK_FORMATS,
  type DeliveryQuery,
  type DeliveryView,
  type NewWebhook,
  type Rotation,
  type WebhookView,
} from '@leadline/domain';
import { Option, type Command } from 'commander';
import { integer, names, pageOptions } from '../options';
import { print, say, sayNext, formatTable, type Cell } from '../output';
import { withClient, withDelivery } from '../with-session';

type AddOptions = Omit<NewWebhook, 'url' | 'strategies'> & { strategy?: string[] };

export function webhooks(program: Command): void {
  const group = program.command('webhooks').description('send signals to other systems');
  addManagement(group);
  addDeliveries(group);
}

function addManagement(group: Command): void {
  group
    .command('add')
    .description('add a webhook, and show its signing secret once')
    .argument('<url>')
    .addOption(
      new Option('--format <format>', 'CloudEvents (the default), or text for a chat').choices(WEBHOOK_FORMATS),
    )
    .option('--strategy <names>', 'only these strategies; repeat it, or use commas', names)
    .option('--changes-only', 'leave out signals that repeat the call before them')
    .option('--include-expired', 'also send signals that had expired when they were published')
    .option('--label <text>', 'who or what it is for')
    .action((url: string, { strategy, ...options }: AddOptions, command: Command) =>
      withClient(command, async ({ admin }) =>
        showSecret(command, await admin.addWebhook({ url, strategies: strategy, ...options })),
      ),
    );
  group
    .command('list')
    .description('list the webhooks')
    .action((_: object, command: Command) =>
      withClient(command, async ({ admin }) => {
        const all = await admin.webhooks();
        const rows = all.map(({ createdAt, ...webhook }) => ({
          ...webhook,
          strategies: webhook.strategies?.join(',') ?? 'all',
        }));
        print(command, { webhooks: all }, () => formatTable(rows) || 'There is no webhook yet.');
      }),
    );
  group
    .command('rotate')
    .description('make a new signing secret')
    .argument('<id>')
    .option('--overlap-hours <n>', 'how long the old secret signs too (default: 24)', integer(0, 720))
    .action((id: string, rotation: Rotation, command: Command) =>
      withClient(command, async ({ admin }) => showSecret(command, await admin.rotateSecret(id, rotation))),
    );
  group
    .command('remove')
    .description('remove a webhook and its log')
    .argument('<id>')
    .action((id: string, _: object, command: Command) =>
      withClient(command, async ({ admin }) => print(command, await admin.removeWebhook(id), () => `Removed ${id}.`)),
    );
}

function addDeliveries(group: Command): void {
  pageOptions(group.command('log'))
    .description("show a webhook's deliveries, newest first")
    .argument('<id>')
    .addOption(new Option('--status <status>', 'only these').choices(DELIVERY_STATUSES))
    .action((id: string, query: DeliveryQuery, command: Command) =>
      withClient(command, async ({ admin }) => {
        const page = await admin.deliveries(id, query);
        print(command, page, () => formatTable(page.deliveries.map(toRow)) || 'There is no such delivery.');
        sayNext(page);
      }),
    );
  group
    .command('replay')
    .description('send one event again, or all that are not delivered')
    .argument('<id>')
    .argument('[event]', 'its id, from the log')
    .action((id: string, event: string | undefined, _: object, command: Command) =>
      withDelivery(command, async (admin) => {
        const result = await admin.replayDeliveries(id, event);
        print(command, result, () => `Queued ${result.queued}.`);
      }),
    );
  group
    .command('enable')
    .description('send again to a disabled webhook')
    .argument('<id>')
    .action((id: string, _: object, command: Command) =>
      withDelivery(command, async (admin) => print(command, await admin.enableWebhook(id), () => `Enabled ${id}.`)),
    );
}

function showSecret(command: Command, webhook: WebhookView & { secret: string }): void {
  print(command, webhook, () => webhook.secret);
  say(`Give this secret to the receiver now: it is not shown again. The webhook's id is ${webhook.id}.`);
}

function toRow({ attempts, ...delivery }: DeliveryView): Record<string, Cell> {
  const last = attempts.at(-1);
  return { ...delivery, lastAttempt: last?.at, answer: last?.status ?? last?.error };
}
