import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import type { Schemas } from '../../api/types';
import { toWallClock } from '../../clock';
import { day, dayAndTime, timeOfDay } from '../../format';
import { inBrief, inFull, MEASURES, type Measure } from './measures';

const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--muted)' } };

/** The wall clock's round times, which are worth a label. */
const ROUND = { minute: /[05]$/, hour: /T(00|06|12|18)/, day: /./ };

export function SeriesChart({
  series,
  measure,
}: {
  series: Schemas['StatsSeries'];
  measure: Measure;
}): ReactNode {
  const byDay = series.interval === 'day';
  const quiet = series.points.every((point) => point[measure] === 0);
  return (
    <div className="chart">
      <BarChart
        responsive
        width="100%"
        height="100%"
        data={series.points}
        margin={{ top: 10, right: 4 }}
        barCategoryGap="14%"
        aria-label={MEASURES[measure]}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis
          {...AXIS}
          dataKey="start"
          ticks={series.points
            .map(({ start }) => start)
            .filter((start) => ROUND[series.interval].test(toWallClock(start)))}
          minTickGap={32}
          tickFormatter={byDay ? day : timeOfDay}
        />
        <YAxis
          {...AXIS}
          width="auto"
          allowDecimals={false}
          ticks={quiet ? [0] : undefined}
          tickFormatter={(value) => inBrief(measure, value)}
        />
        <Tooltip
          cursor={{ fill: 'var(--sunken)' }}
          isAnimationActive={false}
          content={({ label, payload: [point] }) =>
            point && (
              <output className="chart-tip">
                <small>{(byDay ? day : dayAndTime)(label!)}</small>
                <strong>{inFull(measure, Number(point.value))}</strong>
              </output>
            )
          }
        />
        <Bar
          dataKey={measure}
          fill="var(--accent)"
          radius={[3, 3, 0, 0]}
          maxBarSize={56}
          isAnimationActive={false}
        />
      </BarChart>
    </div>
  );
}
