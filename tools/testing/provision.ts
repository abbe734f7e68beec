import { existsSync } from 'node:fs';
import { POSTGRES, provide, provideTensorflow, REDIS } from './src';

const needs: Record<string, () => void> = {
  'PostgreSQL and Redis': () => {
    if (!existsSync(POSTGRES) || !existsSync(REDIS)) provide('servers');
  },
  'the Python references': () => provide('peers'),
  'Kubernetes, Helm and Compose': () => provide('deployment'),
  'Node 22': () => provide('node22'),
  TensorFlow: provideTensorflow,
};

for (const [name, install] of Object.entries(needs)) {
  try {
    install();
  } catch (error) {
    if (process.env.CI) throw error;
    console.warn(
      `Could not install ${name} (${(error as Error).message}). That takes micromamba; without it, some tests skip.`,
    );
  }
}
