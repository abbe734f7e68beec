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
    measured = JSON.parse((await promisify(execFile)(process.execPath, ['--import', 'tsx', script], options)).stdout);
  });

  it('reports its true device, and refuses it unless a CPU is intended', () => {
    expect(measured).toMatchObject({ isGpu: false, device: expect.stringMatching(/^CPU \(TensorFlow 2\./) });
    expect(measured.withoutCpu).toContain('found no GPU');
  });

  it('stays within 1e-3 of the CPU engine over 50 steps', () => {
    expect(measured.selfTest).toMatchObject({ passed: true, tolerance: 1e-3, timings: [{ members: 2 }] });
    expect(measured.selfTest.agreement).toHaveLength(5);
  });

  it('trains members of unequal length and settings together, each as the CPU engine does alone', () => {
    expect(measured.mixed.cohorts).toBe(3);
    expect(measured.mixed.lossGap).toBeLessThan(1e-4);
    expect(measured.mixed.predictionGap).toBeLessThan(1e-3);
  });

  it('leaks no tensor over fifty fits, some of them cancelled', () => {
    expect(measured.leaks.after).toEqual(measured.leaks.before);
  });

  it("still frees tensors once the addon's counter has overflowed", () => {
    expect(measured.wrappedHandle).toContain('tensor_id: -7');
  });

  it('reads back no more for five batches than for one', () => {
    expect(measured.readbacks[0]).toBeGreaterThan(0);
    expect(measured.readbacks[1]).toBe(measured.readbacks[0]);
  });

  it('splits a population to fit its memory', () => {
    expect(measured.memory.cohorts).toBeGreaterThan(1);
    expect(measured.memory.peakBytes).toBeLessThan(measured.memory.budget);
    expect(measured.memory.peakBytes).toBeGreaterThan(measured.memory.budget / 4);
  });

  it("keeps one member's divergence from its neighbour", () => {
    expect(measured.divergence).toEqual(['diverged', 'trained']);
  });
});
