import { createContext, use, useId, type ReactNode } from 'react';
import { Badge } from './badge';

/** Where the figures in the panels below come from. */
export const SourceContext = createContext<{ source: string; simulated: boolean } | null>(null);
export const TitleContext = createContext('');

interface Props {
  title: string;
  units?: string;
  note?: ReactNode;
  /** Of six columns, on a wide screen. */
  span?: 2 | 3 | 4 | 6;
  children: ReactNode;
}

export function Panel({ title, units, note, span = 6, children }: Props): ReactNode {
  const [id, origin] = [useId(), use(SourceContext)];
  return (
    <section className={`panel span-${span}`} aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        <span className="quiet">{units}</span>
        {origin?.simulated && <Badge label="simulated" />}
      </header>
      <TitleContext value={title}>{children}</TitleContext>
      <footer>
        {note} {origin && `Source: ${origin.source}.`}
      </footer>
    </section>
  );
}
