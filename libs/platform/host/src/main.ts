import { isRefusal } from '@leadline/domain';
import { Command } from 'commander';
import { runService, type Service, type ServiceOptions } from './service';

/** The whole of a service's `main.ts`. It takes the options of `leadline service NAME`. */
export async function runMain(service: Service): Promise<void> {
  const command = new Command(service.name)
    .option('-C, --workspace <dir>', 'the workspace folder', process.env.LEADLINE_WORKSPACE ?? '.')
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--port <n>', "the API's port", Number, 4600)
    .option('--monitor-port <n>', 'the port for /livez, /readyz and /metrics', Number)
    .parse();
  await runService(service, command.opts<ServiceOptions>()).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
    command.error(`error: ${error.message}`);
  });
}
