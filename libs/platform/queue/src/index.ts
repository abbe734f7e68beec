export { JobQueue } from './job-queue';
export { redisInfo } from './redis-facts';
