import type { UseQueryResult } from '@tanstack/react-query';
import { Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { words } from '../language';
import { terms } from '../terms';
import { FailureNotice } from './failure-notice';

const t = words({ loading: ['Loading', '불러오는 중'] });

interface Props<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** A query's loading and error states. If a later read fails, the last data stays under the notice. */
export function Loaded<Data>({ query, children }: Props<Data>): ReactNode {
  return (
    <>
      {query.error && (
        <FailureNotice error={query.error}>
          <button type="button" className="button" onClick={() => void query.refetch()}>
            {terms.retry}
          </button>
        </FailureNotice>
      )}
      {query.isPending && <output className="spinner" aria-label={t.loading} />}
      {query.data !== undefined && children(query.data)}
    </>
  );
}

export function Empty({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <Inbox />
      <p>{children}</p>
    </div>
  );
}
