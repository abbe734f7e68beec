import { use, useState, type ReactNode } from 'react';
import { figure } from '../format';
import { TitleContext } from './panel';

const ROWS_AT_ONCE = 200;

export interface Column<Row> {
  head: string;
  cell: (row: Row) => ReactNode;
  /** On a phone, a table that has prose lays each row out as a card, so that nothing needs a sideways scroll. */
  kind?: 'number' | 'prose';
}

interface Props<Row> {
  rows: Row[];
  /** The first one heads its row. */
  columns: Column<Row>[];
  isMarked?: (row: Row) => boolean;
  /** Needed where cells hold state and rows move. */
  keyOf?: (row: Row) => string;
}

export function Table<Row>({ rows, columns, isMarked, keyOf }: Props<Row>): ReactNode {
  const [shown, show] = useState(ROWS_AT_ONCE);
  return (
    <>
      <div className="scroller" role="group" aria-label={`${use(TitleContext)} table`} tabIndex={0}>
        <table className={columns.some(({ kind }) => kind === 'prose') ? 'cards' : undefined}>
          <thead>
            <tr>
              {columns.map(({ head, kind }, at) => (
                <th key={at} scope="col" className={kind}>
                  {head}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, shown).map((row, index) => (
              <tr key={keyOf?.(row) ?? index} className={isMarked?.(row) ? 'marked' : undefined}>
                {columns.map(({ head, cell, kind }, at) => {
                  const Tag = at === 0 ? 'th' : 'td';
                  return (
                    <Tag key={at} scope={at === 0 ? 'row' : undefined} className={kind} data-head={head}>
                      {cell(row)}
                    </Tag>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > shown && (
        <p className="quiet">
          Showing {figure(shown)} of {figure(rows.length)} rows.{' '}
          <button onClick={() => show(5 * shown)}>Show more</button>
        </p>
      )}
    </>
  );
}

export function numbers<Row>(head: string, cell: (row: Row) => ReactNode): Column<Row> {
  return { head, cell, kind: 'number' };
}
