import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { environmentPath, lacks, ROOT } from '@leadline/testing';
import { expect, it } from 'vitest';
import { NEURAL_NUMERICS_VERSION } from '../network';

/** What each version of the numerics trains the fixture's networks to. Stored signals replay only while this holds. */
const HASHES: Record<number, string> = { 1: 'ccc224b53db33ab3' };

const NODES = {
  'this Node': process.execPath,
  'Node 22': environmentPath('node22', 'bin', 'node'),
};

for (const [name, node] of Object.entries(NODES)) {
  it.skipIf(lacks(node))(`trains to the bits of its numerics version on ${name}`, () => {
    const script = fileURLToPath(new URL('bits.fixture.ts', import.meta.url));
    // Without the baseline compiler, every kernel runs as optimised code, where vectors are widened.
    const printed = execFileSync(node, ['--no-liftoff', '--import', 'tsx', script], { cwd: ROOT, encoding: 'utf8' });
    expect(printed.trim()).toBe(HASHES[NEURAL_NUMERICS_VERSION]);
  });
}
