export { lastPassedDay, localTime } from './cutoff';
export { dateForListing, dateHistory, type DatedHistory } from './date-history';
export { DecisionCalendar, type Publication } from './decision-calendar';
export { judgeInputs } from './overdue';
export { expectedReleases } from './releases';
export { checkLag } from './short-lags';
