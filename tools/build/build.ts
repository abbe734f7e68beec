import { bundle } from './bundle';
import { buildDashboard } from './dashboard';
import { packEmptyStore } from './empty-store';
import { compileKernels } from './kernels';
import { generatePrismaClient } from './prisma';
import { emitTypes } from './types';

const steps: Record<string, () => Promise<void>> = {
  kernels: compileKernels,
  prisma: generatePrismaClient,
  bundle,
  store: packEmptyStore,
  dashboard: buildDashboard,
  types: emitTypes,
};

const chosen = process.argv.slice(2);
for (const [name, step] of Object.entries(steps)) {
  if (chosen.length === 0 || chosen.includes(name)) await step();
}
