import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { get } from '../../api/queries';
import { percent } from '../../format';
import { words } from '../../language';
import { useChoice } from '../../ui/filters';
import { Loaded } from '../../ui/loaded';
import { Card } from '../../ui/page';
import { inFull, MEASURES, type Measure } from './measures';
import { intervalFor, spanBefore, spanOf, useRange } from './range';
import { SeriesChart } from './series-chart';

const t = words({
  measure: ['Measure', '지표'],
  onBefore: ['vs. previous', '이전 기간 대비'],
});

/** The range's totals, for the shop or one product. The one that is picked is drawn below them. */
export function Overview({ productId }: { productId?: string }): ReactNode {
  const [range] = useRange();
  const choice = useChoice('measure', MEASURES);
  const query = useQuery({
    queryKey: ['stats', 'overview', range, productId],
    queryFn: () => {
      const span = spanOf(range);
      return Promise.all([
        get('/v1/admin/stats/summary', { query: { productId, ...span } }),
        get('/v1/admin/stats/summary', { query: { productId, ...spanBefore(span) } }),
        get('/v1/admin/stats/series', { query: { productId, ...span, interval: intervalFor(span) } }),
      ]);
    },
    placeholderData: keepPreviousData,
  });

  return (
    <Card>
      <Loaded query={query}>
        {([totals, before, series]) => (
          <div aria-busy={query.isPlaceholderData}>
            <div className="measures" role="radiogroup" aria-label={t.measure}>
              {(Object.keys(MEASURES) as Measure[]).map((measure) => (
                <label key={measure}>
                  <input
                    type="radio"
                    name="measure"
                    checked={measure === choice.value}
                    onChange={() => choice.set(measure)}
                  />
                  <span className="muted">{MEASURES[measure]}</span>
                  <span className="figure">{inFull(measure, totals[measure])}</span>
                  <Change now={totals[measure]} before={before[measure]} />
                </label>
              ))}
            </div>
            <SeriesChart series={series} measure={choice.value} />
          </div>
        )}
      </Loaded>
    </Card>
  );
}

function Change({ now, before }: { now: number; before: number }): ReactNode {
  if (before <= 0) return null;
  const change = now / before - 1;
  return (
    <small>
      <span className={`toned ${change < 0 ? 'bad' : 'good'}`}>
        {change < 0 ? '↓' : '↑'} {percent(Math.abs(change))}
      </span>{' '}
      {t.onBefore}
    </small>
  );
}
