import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { get } from '../../api/queries';
import { STALL_MS, stallsOf, trackBacklogs, type Backlogs, type Pipeline, type Stall } from './health';

export interface Reading extends Pipeline {
  stalls: (Stall | 'consumers')[];
  stalledConsumers: string[];
  backlogs: Backlogs;
  at: number;
}

export function usePipeline(refetchInterval: number): UseQueryResult<Reading> {
  return useQuery({
    queryKey: ['pipeline'],
    refetchInterval,
    queryFn: async ({ client, queryKey }): Promise<Reading> => {
      const pipeline = await get('/v1/admin/pipeline');
      const at = Date.now();
      const last = client.getQueryData<Reading>(queryKey);
      // Anything may have happened while the tab was hidden.
      const backlogs = trackBacklogs(last && at - last.at < STALL_MS ? last.backlogs : {}, pipeline, at);
      const stalledConsumers = Object.keys(backlogs).filter((name) => at - backlogs[name]!.since > STALL_MS);
      const stalls = [
        ...stallsOf(pipeline),
        ...(stalledConsumers.length > 0 ? (['consumers'] as const) : []),
      ];
      return { ...pipeline, stalls, stalledConsumers, backlogs, at };
    },
  });
}
