import { runMain } from '@leadline/host';
import { service } from '.';

await runMain(service);
