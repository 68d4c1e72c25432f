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

/** Each read is one statement over tallies and what they are filed in, so a tally that is being filed counts exactly once. */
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

  /** The products that score above zero, best first. It may read every product's buckets, so it keeps off the API's pool. */
  leaders(
    { measures, formula }: Score,
    period: Period,
    { limit, withArchived }: { limit: number; withArchived: boolean },
  ): Promise<{ productId: string; score: number }[]> {
    const indexed = !period.span && withArchived && formula === measures[0];
    const [sums, parameters] = indexed
      ? contenders(measures[0]!, limit)
      : sumsBy('subject', measures, period);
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

/** The lifetime sums of all who could lead: the best of those whose total is up to date, and all the others. */
function contenders(measure: Measure, limit: number): [statement: string, parameters: unknown[]] {
  const column = columnOf(measure);
  const unfiled = `stats_tallies WHERE ${column} <> 0`;
  const parts = [
    `(SELECT subject, ${column} FROM stats_totals AS total FORCE INDEX (${column})
      WHERE ${column} > 0 AND subject <> ? AND (SELECT 1 FROM ${unfiled} AND subject = total.subject LIMIT 1) IS NULL
      ORDER BY ${column} DESC, subject LIMIT ?)`,
    `SELECT subject, ${column} FROM (SELECT DISTINCT subject FROM ${unfiled}) AS moving JOIN stats_totals USING (subject)`,
    `SELECT subject, ${column} FROM ${unfiled}`,
  ];
  return [sumOf(parts, 'subject', [measure]), [SHOP, limit]];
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
    ...(span ? [`${select('stats_tallies')} ${within}`] : [select('stats_totals'), select('stats_tallies')]),
  ];
  const parameters = [
    ...runs.flatMap(({ grain, start, end }) => [...whom, grain, new Date(start), new Date(end)]),
    ...whom,
    ...(span ? [new Date(span.start), new Date(span.end)] : whom),
  ];
  return [sumOf(parts, key, measures), parameters];
}

function sumOf(parts: string[], key: string, measures: Measure[]): string {
  const sums = measures.map((measure) => `SUM(${columnOf(measure)}) AS ${measure}`).join(', ');
  return `SELECT ${key}, ${sums} FROM (${parts.join(' UNION ALL ')}) AS parts GROUP BY ${key}`;
}
