export { FeaturesModule } from './features.module';
