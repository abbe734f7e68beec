import { join } from 'node:path';
import { environmentPath, find, ROOT } from '@leadline/testing';

export const CHART = join(ROOT, 'infra/helm/leadline');
export const ALERTS = join(CHART, 'files/alerts.yaml');
export const DASHBOARD = join(CHART, 'files/dashboard.json');
export const PROMTOOL = find('promtool');

export const program = (name: string) => environmentPath('deployment', 'bin', name);
