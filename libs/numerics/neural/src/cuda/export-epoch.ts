import { Fit } from '../fit';
import type { Member } from '../network';
import type { Numbers } from '../xla/executable';
import type { Program } from '../xla/stablehlo';
import { loadTensorflow } from '../xla/tensorflow';
import { CompiledCohort } from './compiled-cohort';
import { TUNINGS } from './cuda-engine';
import { traceEpoch } from './epoch-program';
import { programShape } from './partition';
import { ProgramCache } from './program-cache';
import { CARRIED, inputTypes, type ProgramShape } from './program-shape';

export interface ExportedEpoch {
  shape: ProgramShape;
  program: Program;
  /** By name, in the program's order. */
  inputs: Record<string, Numbers>;
}

/**
 * The call in which a GPU would take the members, all of one shape, through their first epoch, for benchmarks to make
 * elsewhere. `overrides` gives the program other sizes or another form.
 */
export async function exportEpoch(members: Member[], overrides: Partial<ProgramShape> = {}): Promise<ExportedEpoch> {
  const shape = { ...programShape(members, TUNINGS.gpu), ...overrides };
  const names = Object.keys(inputTypes(shape));
  let inputs: ExportedEpoch['inputs'] = {};
  const recorder = new ProgramCache(() => ({
    run(arrays) {
      inputs = Object.fromEntries(names.map((name, at) => [name, arrays[at]]));
      return CARRIED.map((name) => inputs[name] as Float32Array);
    },
    release: () => undefined,
    close: () => undefined,
  }));
  recorder.get(shape).batchMilliseconds = 0;

  const fits = members.map((member) => new Fit(member));
  const prepared = fits.map((fit) => fit.member);
  const plans = fits.map((fit) => fit.planEpoch());
  await new CompiledCohort(recorder, shape, prepared).runEpoch(plans, () => Promise.resolve());
  return { shape, program: traceEpoch(loadTensorflow().tf, shape), inputs };
}
