import type { Backtest, SeriesSummary } from '@leadline/domain';
import type { Strategy } from '@leadline/strategy';
import type { ReactNode } from 'react';
import { instant } from '../format';
import { BacktestPanels } from '../record/record';
import { Page } from '../ui/page';

interface Contents {
  backtest: Backtest;
  definition?: Strategy;
  series: SeriesSummary[];
  writtenAt: string;
}

export function Report({ json }: { json: string }): ReactNode {
  const { backtest, definition, series, writtenAt } = JSON.parse(json) as Contents;
  return (
    <main>
      <Page title={backtest.strategy} about={definition?.description}>
        <div className="panels">
          <BacktestPanels
            backtest={backtest}
            definition={definition}
            series={series}
            source={`Leadline's walk-forward backtest, ${instant(writtenAt)}`}
          />
        </div>
      </Page>
    </main>
  );
}
