import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { lacks, ROOT, TENSORFLOW_ADDON, tensorflowEnv } from '@leadline/testing';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { cudaEngine } from './cuda-engine';
import type { Measured } from './native.fixture';

it('names the folder that lacks the binding', async () => {
  vi.stubEnv('LEADLINE_CUDA_DIR', '/no/such/folder');
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(cudaEngine({ allowCpu: true })).rejects.toMatchObject({
    name: 'Refusal',
    message: expect.stringContaining('Cannot run @tensorflow/tfjs-node-gpu from /no/such/folder'),
  });
});

describe.skipIf(lacks(TENSORFLOW_ADDON))('on the real addon, with a libtensorflow for CPUs', () => {
  let measured: Measured;
  beforeAll(async () => {
    const script = fileURLToPath(new URL('native.fixture.ts', import.meta.url));
    const options = { cwd: ROOT, env: { ...process.env, ...tensorflowEnv() } };
    measured = JSON.parse(
      (await promisify(execFile)(process.execPath, ['--expose-gc', '--import', 'tsx', script], options)).stdout,
    );
  });

  it('reports its true device, and refuses it unless a CPU is intended', () => {
    expect(measured).toMatchObject({ isGpu: false, device: expect.stringMatching(/^CPU \(TensorFlow 2\./) });
    expect(measured.withoutCpu).toContain('found no GPU');
  });

  it('stays within 1e-4 of the CPU engine over 50 steps, for every body with every head', () => {
    const gaps = Object.entries(measured.agreement);
    expect(gaps).toHaveLength(15);
    // JSON turns the infinite gap of a divergence into null.
    expect(gaps.filter(([, gap]) => gap === null || gap > 1e-4)).toEqual([]);
  });

  it.each(['together', 'inTurns'] as const)('trains unequal members %s, each as the CPU engine does alone', (way) => {
    expect(measured[way]).toMatchObject({ cohorts: 1, compilations: 1 });
    expect(measured[way].lossGap).toBeLessThan(1e-4);
    expect(measured[way].predictionGap).toBeLessThan(1e-4);
  });

  it('compiles once for 200 jobs of growing length', () => {
    expect(measured.manyJobs.compilations).toBe(1);
  });

  it('leaks no tensor and keeps its memory flat over those jobs, some of them cancelled', () => {
    const { before, after, resident } = measured.manyJobs;
    expect(after).toEqual(before);
    // A job that kept its table of features would add 150 MiB over this span.
    expect(resident[3] - resident[0]).toBeLessThan(50);
  });

  it("keeps one member's divergence from its neighbour", () => {
    expect(measured.divergence).toEqual(['diverged', 'trained']);
  });
});
