export { PublisherModule } from './publisher.module';
