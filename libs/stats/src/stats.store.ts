import { Injectable } from '@nestjs/common';
import { Database, runAs } from '@openrun/database';
import { columnOf, MEASURES, NOTHING, type Figures, type Measure } from './figures.js';
import type { Period } from './period.js';
import { SHOP } from './stats.entities.js';

/** What products are ranked by. */
export interface Score {
  measures: Measure[];
  /** Combines the sums of the measures, which go by their names. */
  formula: string;
}

export function byMeasure(measure: Measure): Score {
  return { measures: [measure], formula: measure };
}

/** Each read is one statement over buckets and tallies, so a tally that is being filed counts exactly once. */
@Injectable()
export class StatsStore {
  constructor(private readonly database: Database) {}

  async figuresOf(subject: string, period: Period): Promise<Figures> {
    return (await this.figuresOfEach([subject], period)).get(subject)!;
  }

  /** With zeros for a subject to which nothing happened. */
  async figuresOfEach(subjects: string[], period: Period): Promise<Map<string, Figures>> {
    const each = new Map<string, Figures>(subjects.map((subject) => [subject, NOTHING]));
    if (subjects.length === 0) return each;
    const rows = await this.database.query<Figures & { subject: string }>(
      ...sumsBy('subject', MEASURES, period, subjects),
    );
    for (const { subject, ...figures } of rows) each.set(subject, figures);
    return each;
  }

  /** A row for each bucket of the period, or for a minute of one, in no order. */
  timeline(subject: string, period: Period): Promise<(Figures & { start: Date })[]> {
    return this.database.query(...sumsBy('start', MEASURES, period, [subject]));
  }

  /** The products that score above zero, best first. It reads every product's buckets, so it keeps off the API's pool. */
  leaders(
    { measures, formula }: Score,
    period: Period,
    { limit, withArchived }: { limit: number; withArchived: boolean },
  ): Promise<{ productId: string; score: number }[]> {
    const [sums, parameters] = sumsBy('subject', measures, period);
    return runAs('maintenance', () =>
      this.database.query(
        `SELECT subject AS productId, ${formula} AS score FROM (${sums}) AS sums
         WHERE subject <> ? AND ${formula} > 0
           ${withArchived ? '' : 'AND subject NOT IN (SELECT id FROM products WHERE archived)'}
         ORDER BY score DESC, subject LIMIT ?`,
        [...parameters, SHOP, limit],
      ),
    );
  }
}

function sumsBy(
  key: 'subject' | 'start',
  measures: Measure[],
  { span, runs }: Period,
  subjects?: string[],
): [statement: string, parameters: unknown[]] {
  const columns = measures.map(columnOf);
  // Most rows hold only views. Leaving them out early keeps a ranking by sales from grouping them all.
  const wanted = subjects ? 'subject IN (?)' : `(${columns.map((column) => `${column} <> 0`).join(' OR ')})`;
  const select = (source: string): string =>
    `SELECT ${key}, ${columns.join(', ')} FROM ${source} WHERE ${wanted}`;
  const within = 'AND start >= ? AND start < ?';
  const whom = subjects ? [subjects] : [];

  const buckets = `stats_buckets FORCE INDEX (${subjects ? 'by_subject' : 'PRIMARY'})`;
  const parts = [
    ...runs.map(() => `${select(buckets)} AND grain = ? ${within}`),
    `${select('stats_tallies')} ${span ? within : ''}`,
  ];
  const parameters = [
    ...runs.flatMap(({ grain, start, end }) => [...whom, grain, new Date(start), new Date(end)]),
    ...whom,
    ...(span ? [new Date(span.start), new Date(span.end)] : []),
  ];
  const sums = measures.map((measure) => `SUM(${columnOf(measure)}) AS ${measure}`).join(', ');
  return [`SELECT ${key}, ${sums} FROM (${parts.join(' UNION ALL ')}) AS parts GROUP BY ${key}`, parameters];
}
