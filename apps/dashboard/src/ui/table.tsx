import { use, type ReactNode } from 'react';
import { TitleContext } from './panel';

export interface Column<Row> {
  head: string;
  cell: (row: Row) => ReactNode;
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
  return (
    <div className="scroller" role="group" aria-label={`${use(TitleContext)} table`} tabIndex={0}>
      <table>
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
          {rows.map((row, index) => (
            <tr key={keyOf?.(row) ?? index} className={isMarked?.(row) ? 'marked' : undefined}>
              {columns.map(({ cell, kind }, at) => {
                const Tag = at === 0 ? 'th' : 'td';
                return (
                  <Tag key={at} scope={at === 0 ? 'row' : undefined} className={kind}>
                    {cell(row)}
                  </Tag>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function numbers<Row>(head: string, cell: (row: Row) => ReactNode): Column<Row> {
  return { head, cell, kind: 'number' };
}
