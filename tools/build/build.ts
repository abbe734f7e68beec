// One step of the build. The `build` targets in the project.json files say which, and Nx orders and caches them.
const STEPS: Partial<Record<string, (project: string) => Promise<void>>> = {
  kernels: async () => (await import('./kernels')).compileKernels(),
  prisma: async () => (await import('./prisma')).generatePrismaClient(),
  'empty-store': async () => (await import('./empty-store')).packEmptyStore(),
  workers: async (folder) => (await import('./bundle')).bundleWorkers(folder),
  service: async (name) => (await import('./bundle')).bundleService(name),
  cli: async () => (await import('./bundle')).bundleCli(),
  libraries: async () => (await import('./bundle')).bundleLibraries(),
  dashboard: async () => (await import('./dashboard')).buildDashboard(),
  types: async () => (await import('./types')).emitTypes(),
};

const [name, project] = process.argv.slice(2);
const step = STEPS[name];
if (!step) throw new Error(`Name a step: ${Object.keys(STEPS).join(', ')}`);
await step(project);

export {};
