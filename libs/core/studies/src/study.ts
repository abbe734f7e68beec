import type { Study } from '@leadline/domain';
import { isSimulated, type NetworkFit, type Strategy, type Unfit } from '@leadline/strategy';
import { ffa } from './ffa';
import { gdpPortfolio } from './gdp-portfolio';
import { ordinalRanking } from './ordinal-ranking';
import type { Material, Plan, Protocol } from './protocol';
import { chauvetPiger, freightTurningPoints } from './turning-points';
import { fitted } from './whole-sample';

const PROTOCOLS: Record<NonNullable<Strategy['study']>, Protocol> = {
  'freight-turning-points': freightTurningPoints,
  'chauvet-piger': chauvetPiger,
  'gdp-portfolio': gdpPortfolio,
  ffa,
  'ordinal-ranking': ordinalRanking,
};

function findProtocol({ setup: { strategy } }: Material): keyof typeof PROTOCOLS {
  if (!strategy.study) throw new Error(`${strategy.name} names no study`);
  return strategy.study;
}

export function prepareStudy(material: Material): Plan {
  const plan = PROTOCOLS[findProtocol(material)].prepare(material);
  // Seeds and checkpoints go by the refit date. A study has none, so each draft's number stands in for it.
  return { ...plan, drafts: plan.drafts.map((draft, refit) => ({ ...draft, set: { ...draft.set, refit } })) };
}

export async function concludeStudy(material: Material, plan: Plan, fits: (NetworkFit | Unfit)[]): Promise<Study> {
  const protocol = findProtocol(material);
  return {
    strategy: material.setup.strategy.name,
    protocol,
    ...PROTOCOLS[protocol].about,
    simulated: isSimulated(material),
    ...(await PROTOCOLS[protocol].conclude(material, plan, fits.map(fitted))),
  };
}
