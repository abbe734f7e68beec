import { createRoot } from 'react-dom/client';
import { App } from './app';
import { Report } from './pages/report';
import { acceptSignInLinks } from './session';

const root = createRoot(document.getElementById('root') ?? document.body);
// `leadline backtest --report` writes this script and a backtest into one file.
const report = document.getElementById('report');

if (report) root.render(<Report json={report.textContent} />);
else {
  acceptSignInLinks();
  root.render(<App />);
}
