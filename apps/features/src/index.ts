import { startModules, type Service } from '@leadline/host';
import { FeaturesModule } from './features.module';

export { FeaturesModule };

export const service: Service = { name: 'features', start: (platform) => startModules(platform, [FeaturesModule]) };
