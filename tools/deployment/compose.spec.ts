import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { STAGES } from '@leadline/domain';
import { readSettings } from '@leadline/runtime';
import { lacks, ROOT } from '@leadline/testing';
import { expect, it } from 'vitest';
import { program } from './paths.fixture';

const COMPOSE = program('docker-compose');

it.skipIf(lacks(COMPOSE))('has a compose file with a service for each queue, whose settings Leadline accepts', () => {
  const args = ['-f', join(ROOT, 'infra/docker/compose.yaml'), '--profile', 'cuda', 'config', '--format', 'json'];
  const { services } = JSON.parse(execFileSync(COMPOSE, args, { env: { PASSWORD: 'secret' }, encoding: 'utf8' }));
  for (const name of ['api', ...STAGES]) {
    expect(services[name].command.slice(0, 2)).toEqual(['service', name.replace('-cuda', '')]);
    expect(services[name].environment.LEADLINE_SECRET_KEY).toMatch(/^,[^,]{32,}$/);
    expect(readSettings('.', services[name].environment).cluster?.redisUrl).toBe('redis://:secret@redis');
  }
});
