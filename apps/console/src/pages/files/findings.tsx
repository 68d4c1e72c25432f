import type { ReactNode } from 'react';
import type { Schemas } from '../../api/types';
import { count } from '../../format';
import { words } from '../../language';
import { Table } from '../../ui/table';

const SHOWN = 500;

const t = words({
  line: ['Line', '행'],
  column: ['Column', '열'],
  cause: ['Cause', '원인'],
  first: [(shown: string) => `These are the first ${shown}.`, (shown) => `처음 ${shown}건만 표시합니다.`],
});

export function Findings({ of }: { of: Schemas['RowFinding'][] }): ReactNode {
  if (of.length === 0) return null;
  return (
    <>
      <div className="card findings">
        <Table
          rows={of.slice(0, SHOWN)}
          columns={[
            { head: t.line, kind: 'number', cell: ({ line }) => line },
            { head: t.column, cell: ({ field }) => <code>{field}</code> },
            { head: t.cause, kind: 'main', cell: ({ message }) => message },
          ]}
        />
      </div>
      {of.length > SHOWN && <small>{t.first(count(SHOWN))}</small>}
    </>
  );
}
