import { startModules, type Service } from '@leadline/host';
import { PublisherModule } from './publisher.module';

export { PublisherModule };

export const service: Service = { name: 'publisher', start: (platform) => startModules(platform, [PublisherModule]) };
