export { concludeStudy, prepareStudy } from './study';
