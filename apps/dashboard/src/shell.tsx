import { useEffect, useRef, type ReactNode } from 'react';
import { useLive } from './live';
import { CalendarPage } from './pages/calendar';
import { ComparePage } from './pages/compare';
import { Feeds } from './pages/feeds';
import { Queues } from './pages/queues';
import { Runs } from './pages/runs';
import { SeriesPage } from './pages/series';
import { StrategyPage } from './pages/strategy';
import { Today } from './pages/today';
import { useBoard, useIsAdmin, useKey } from './queries';
import { useReloadAfterRuns } from './recent-runs';
import { linkTo, useRoute, type Route } from './route';
import { store } from './stored';
import { useTheme } from './theme';
import { Notice } from './ui/notice';
import { Page } from './ui/page';

const TABS = {
  today: 'Today',
  compare: 'Compare',
  calendar: 'Calendar',
  series: 'Series',
  feeds: 'Feeds',
  runs: 'Runs',
} as const;
const OPERATOR_TABS = { ...TABS, queues: 'Queues' } as const;
const CONNECTIONS = { connecting: 'Connecting', live: 'Live', offline: 'Offline' };

function pageAt({ page, name, asOf }: Route): ReactNode {
  if (page === 'today') return <Today />;
  if (page === 'strategy' && name !== null) return <StrategyPage key={name} name={name} />;
  if (page === 'series') return <SeriesPage name={name} asOf={asOf} />;
  if (page === 'compare') return <ComparePage key={name} name={name} />;
  if (page === 'calendar') return <CalendarPage />;
  if (page === 'feeds') return <Feeds />;
  if (page === 'runs') return <Runs />;
  if (page === 'queues') return <Queues />;
  return (
    <Page title="No such page">
      <Notice>
        <a href={linkTo('today')}>See today's signals</a>
      </Notice>
    </Page>
  );
}

export function Shell(): ReactNode {
  const [route, board, key] = [useRoute(), useBoard().data, useKey()];
  const { connection, news } = useLive();
  useReloadAfterRuns();
  const tabs = useIsAdmin() ? OPERATOR_TABS : TABS;
  const otherTheme = useTheme() === 'dark' ? 'light' : 'dark';
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    const arrive = (): void => {
      main.current?.focus({ preventScroll: true });
      scrollTo(0, 0);
    };
    addEventListener('hashchange', arrive);
    return () => removeEventListener('hashchange', arrive);
  }, []);

  return (
    <>
      <header className="bar">
        <button className="skip" onClick={() => main.current?.focus()}>
          Skip to the page
        </button>
        <span className="brand">Leadline</span>
        <nav aria-label="Pages">
          {Object.entries(tabs).map(([page, title]) => (
            <a
              key={page}
              href={linkTo(page as keyof typeof OPERATOR_TABS)}
              aria-current={page === route.page && 'page'}
            >
              {title}
            </a>
          ))}
        </nav>
        <span className="clock">
          {board?.clockSet && <strong>Clock set to </strong>}
          {board?.today}
        </span>
        <span className={`connection ${connection}`}>{CONNECTIONS[connection]}</span>
        <span className="account">
          <button onClick={() => store('theme', otherTheme)} aria-label={`Use the ${otherTheme} theme`}>
            {otherTheme}
          </button>
          <button onClick={() => store('key', null)} title={key && `Signed in as ${key.role}`}>
            Sign out
          </button>
        </span>
      </header>
      <main ref={main} tabIndex={-1}>
        {connection === 'offline' && (
          <Notice tone="bad">The server is out of reach, so this page may be out of date. Reconnecting…</Notice>
        )}
        {pageAt(route)}
      </main>
      <footer className="news" aria-live="polite">
        {news}
      </footer>
    </>
  );
}
