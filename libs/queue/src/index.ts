export { JobQueue } from './job-queue';
