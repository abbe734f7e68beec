export { JobQueue, type Job } from './job-queue';
export { redisInfo } from './redis-facts';
