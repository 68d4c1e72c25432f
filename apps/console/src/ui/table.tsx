import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Pages } from '../api/queries';
import { words } from '../language';
import { Empty, Loaded } from './loaded';

const t = words({ previous: ['Previous', '이전'], next: ['Next', '다음'] });

export interface Column<Row> {
  head: string;
  cell: (row: Row) => ReactNode;
  /** `main` takes the spare width, and `actions` hides its head. */
  kind?: 'main' | 'number' | 'actions';
  /** Left out on a phone. */
  minor?: boolean;
}

interface Props<Row> {
  columns: Column<Row>[];
  empty?: ReactNode;
}

export function Table<Row extends object>({ rows, columns, empty }: Props<Row> & { rows: Row[] }): ReactNode {
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  const classOf = ({ kind, minor }: Column<Row>): string =>
    [kind, minor && 'minor'].filter(Boolean).join(' ');
  return (
    <div className="table">
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.head} scope="col" className={classOf(column)}>
                <span className={column.kind === 'actions' ? 'unseen' : undefined}>{column.head}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            // By id, so that an open dialog stays with its row when the list moves.
            <tr key={'id' in row ? String(row.id) : index}>
              {columns.map((column) => (
                <td key={column.head} className={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function PagedTable<Row extends object>({
  pages,
  ...table
}: Props<Row> & { pages: Pages<Row> }): ReactNode {
  return (
    <div aria-busy={pages.query.isPlaceholderData}>
      <Loaded query={pages.query}>{({ items }) => <Table rows={items} {...table} />}</Loaded>
      <Pager pages={pages} />
    </div>
  );
}

export function Pager({
  pages: { previous, next },
}: {
  pages: Pick<Pages<unknown>, 'previous' | 'next'>;
}): ReactNode {
  if (!previous && !next) return null;
  return (
    <footer className="row end">
      <button type="button" className="button" aria-disabled={!previous} onClick={previous}>
        <ChevronLeft />
        {t.previous}
      </button>
      <button type="button" className="button" aria-disabled={!next} onClick={next}>
        {t.next}
        <ChevronRight />
      </button>
    </footer>
  );
}
