import type { ReactNode } from 'react';
import type { Pages } from '../api/queries';
import { Empty, Loaded } from './loaded';
import { Pager } from './table';

interface Props<Row> {
  pages: Pages<Row>;
  empty?: string;
  children: (row: Row) => ReactNode;
}

/** For rows with too much prose or too many buttons for a table. */
export function EntryList<Row extends { id: string }>({ pages, empty, children }: Props<Row>): ReactNode {
  return (
    <div aria-busy={pages.query.isPlaceholderData}>
      <Loaded query={pages.query}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty>{empty}</Empty>
          ) : (
            <ul className="entries">
              {items.map((row) => (
                <li key={row.id}>{children(row)}</li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <Pager pages={pages} />
    </div>
  );
}
