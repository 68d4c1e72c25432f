import {
  keepPreviousData,
  QueryClient,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useState } from 'react';
import { api } from './client';
import { Refusal } from './refusal';
import type { Answer, Item, ListPath, Params, ReadPath } from './types';

const PAGE_SIZE = 25;

export const queries = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: 'always',
      retry: (failures, error) => failures < 2 && !(error instanceof Refusal && error.problem.status < 500),
    },
    // Offline, a step fails at once. Otherwise it would be sent later, when nobody expects it.
    mutations: { networkMode: 'always' },
  },
});

/** Reads again whatever is on the screen. */
export function refresh(): Promise<void> {
  return queries.invalidateQueries();
}

export async function get<Path extends ReadPath>(path: Path, params?: Params<Path>): Promise<Answer<Path>> {
  // The client's own signature cannot be met for a path that is still generic.
  const read = api.GET as (path: string, init: object) => Promise<{ data: Answer<Path> }>;
  return (await read(path, { params })).data;
}

type Options<Data> = Omit<UseQueryOptions<Data>, 'queryKey' | 'queryFn'>;

export function useGet<Path extends ReadPath>(
  path: Path,
  params?: Params<Path>,
  options?: Options<Answer<Path>>,
): UseQueryResult<Answer<Path>> {
  return useQuery({ queryKey: [path, params], queryFn: () => get(path, params), ...options });
}

interface Page<Row> {
  items: Row[];
  nextCursor: string | null;
}

export interface Pages<Row> {
  query: UseQueryResult<Page<Row>>;
  previous?: () => void;
  next?: () => void;
}

/** One page of a list at a time, starting over when the filters change. */
export function usePages<Row>(
  key: unknown[],
  read: (paging: { limit: number; cursor?: string }) => Promise<Page<Row>>,
  options?: Options<Page<Row>>,
): Pages<Row> {
  const filters = JSON.stringify(key);
  const [trail, setTrail] = useState({ filters, cursors: [] as string[] });
  if (trail.filters !== filters) setTrail({ filters, cursors: [] });
  const { cursors } = trail;
  const cursor = cursors.at(-1);

  const query = useQuery({
    queryKey: [...key, cursor],
    queryFn: () => read({ limit: PAGE_SIZE, cursor }),
    placeholderData: keepPreviousData,
    ...options,
  });
  const nextCursor = query.isPlaceholderData ? null : query.data?.nextCursor;
  return {
    query,
    previous: cursor ? () => setTrail({ filters, cursors: cursors.slice(0, -1) }) : undefined,
    next: nextCursor ? () => setTrail({ filters, cursors: [...cursors, nextCursor] }) : undefined,
  };
}

export function useList<Path extends ListPath>(
  path: Path,
  params?: Params<Path>,
  options?: Options<Page<Item<Path>>>,
): Pages<Item<Path>> {
  const read = (paging: object): Promise<unknown> =>
    get(path, { ...params, query: { ...params?.query, ...paging } } as Params<Path>);
  return usePages([path, params, 'page'], read as () => Promise<Page<Item<Path>>>, options);
}
