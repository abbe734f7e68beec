export { JobQueue, type Job } from './job-queue';
export { createRedis, redisInfo } from './redis-connection';
