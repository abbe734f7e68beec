import type { Search, Strategy } from '@leadline/client';
import type { Backtest, SeriesSummary, SeriesView } from '@leadline/domain';
import type { ReactNode } from 'react';
import { shadeRecessions } from '../charts/shading';
import { instant } from '../format';
import { SearchTrials } from '../record/last-search';
import { BacktestPanels } from '../record/record';
import { Page } from '../ui/page';

interface Contents {
  backtest: Backtest;
  definition?: Strategy;
  series: SeriesSummary[];
  recessions?: SeriesView['observations'];
  search: Search | null;
  writtenAt: string;
}

export function Report({ json }: { json: string }): ReactNode {
  const { backtest, definition, series, recessions, search, writtenAt } = JSON.parse(json) as Contents;
  return (
    <main>
      <Page title={backtest.strategy} about={definition?.description}>
        <div className="panels">
          <BacktestPanels
            backtest={backtest}
            definition={definition}
            series={series}
            recessions={recessions && shadeRecessions(recessions)}
            search={search && <SearchTrials search={search} definition={definition} />}
            source={`Leadline's walk-forward backtest, ${instant(writtenAt)}`}
          />
        </div>
      </Page>
    </main>
  );
}
