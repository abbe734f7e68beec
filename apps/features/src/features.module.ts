import { stageProviders } from '@leadline/host';
import { Cache, Planner, ThreadPool } from '@leadline/pipeline';
import { Settings } from '@leadline/runtime';
import { Store } from '@leadline/store';
import { WorkspaceSource } from '@leadline/workspace';
import { Module } from '@nestjs/common';
import { BacktestProcessor } from './backtest.processor';
import { ExplainProcessor } from './explain.processor';
import { FeaturesProcessor } from './features.processor';
import { PlanOnProcessor } from './plan-on.processor';
import { PlanProcessor } from './plan.processor';
import { ReplayProcessor } from './replay.processor';
import { ScrambledProcessor } from './scrambled.processor';
import { StrategySeriesProcessor } from './strategy-series.processor';
import { TablesProcessor } from './tables.processor';
import { WhatIfProcessor } from './what-if.processor';

@Module({
  providers: [
    ...stageProviders('features', {
      plan: PlanProcessor,
      'plan-on': PlanOnProcessor,
      'strategy-series': StrategySeriesProcessor,
      features: FeaturesProcessor,
      backtest: BacktestProcessor,
      tables: TablesProcessor,
      whatif: WhatIfProcessor,
      scrambled: ScrambledProcessor,
      replay: ReplayProcessor,
      explain: ExplainProcessor,
    }),
    {
      provide: Planner,
      inject: [Store, Cache, ThreadPool, WorkspaceSource, Settings],
      useFactory: (...parts: ConstructorParameters<typeof Planner>) => new Planner(...parts),
    },
  ],
})
export class FeaturesModule {}
