import type { Invariant } from '@openrun/database';
import { KEPT_VALUE } from '@openrun/orders';
import { KEPT_MS } from './calendar.js';
import { columnOf, MEASURES, type Measure } from './figures.js';
import { SHOP } from './stats.entities.js';

const LIFETIME_ROWS = ['stats_totals', 'stats_tallies'];

function side(source: string, measures: Measure[], subject = 'subject'): string {
  return `SELECT ${subject} AS subject, ${measures.map((measure) => `${columnOf(measure)} AS ${measure}`).join(', ')} FROM ${source}`;
}

/** The subjects for which the `actual` rows do not sum to the `expected` ones, and by how much. Columns go by position. */
function differences(measures: Measure[], actual: string[], expected: string[]): string {
  const signed = (rows: string[], sign: number): string[] =>
    rows.map((select) => `SELECT ${sign} AS sign, side.* FROM (${select}) AS side`);
  return `
    SELECT subject, ${measures.map((measure) => `SUM(sign * ${measure}) AS ${measure}Over`).join(', ')}
    FROM (${[...signed(actual, 1), ...signed(expected, -1)].join(' UNION ALL ')}) AS sides
    GROUP BY subject HAVING ${measures.map((measure) => `${measure}Over <> 0`).join(' OR ')}`;
}

function lifetime(measures: Measure[], whose: string, subject?: string): string[] {
  return LIFETIME_ROWS.map((rows) => side(`${rows} WHERE subject ${whose}`, measures, subject));
}

/** Compares from the first coarse bucket whose fine ones cannot have been purged. */
function addsUp(fine: 'minute' | 'hour', coarse: 'hour' | 'day'): string {
  const since = `(SELECT MIN(start) FROM stats_buckets
                  WHERE grain = '${coarse}' AND start >= NOW() - INTERVAL ${KEPT_MS[fine] / 1000} SECOND)`;
  const rows = (grain: string): string[] => [
    side(`stats_buckets WHERE grain = '${grain}' AND start >= ${since}`, MEASURES),
  ];
  return differences(MEASURES, rows(fine), rows(coarse));
}

const PRODUCTS = `<> '${SHOP}'`;
const THE_SHOP = `= '${SHOP}'`;
const ORDER_COUNTS: Measure[] = ['ordersPlaced', 'ordersPaid'];
const SHARED = MEASURES.filter((measure) => !ORDER_COUNTS.includes(measure));
const SALES: Measure[] = [
  'ordersPlaced',
  'linesOrdered',
  'unitsOrdered',
  'unitsCancelled',
  'unitsReturned',
  'revenue',
];

export const statsInvariants: Invariant[] = [
  {
    name: 'stats_match_orders',
    rule: "A product's orders, units ordered, cancelled and returned, and revenue are those of its order lines.",
    whenIdle: true,
    violations: differences(SALES, lifetime(SALES, PRODUCTS), [
      `SELECT product_id, COUNT(*) AS orders, COUNT(*) AS order_lines, SUM(quantity), SUM(cancelled_quantity),
              SUM(returned_quantity), SUM(IF(paid_at IS NULL, 0, ${KEPT_VALUE})) AS revenue
       FROM order_lines IGNORE INDEX (buyers, sales) JOIN orders ON orders.id = order_id GROUP BY product_id`,
    ]),
  },
  {
    name: 'stats_count_orders',
    rule: "The shop's counts of orders placed and paid are those of its orders.",
    whenIdle: true,
    violations: differences(ORDER_COUNTS, lifetime(ORDER_COUNTS, THE_SHOP), [
      `SELECT '${SHOP}', COUNT(*), COUNT(paid_at) FROM orders`,
    ]),
  },
  {
    name: 'stats_match_likes',
    rule: "A product's likes are the customers who like it.",
    whenIdle: true,
    violations: differences(['likes'], lifetime(['likes'], PRODUCTS), [
      'SELECT product_id, COUNT(like_id) FROM product_likes GROUP BY product_id',
    ]),
  },
  {
    name: 'stats_products_add_up',
    rule: "The shop's figures, but for its counts of orders, are the sums of its products'.",
    violations: differences(SHARED, lifetime(SHARED, THE_SHOP), lifetime(SHARED, PRODUCTS, `'${SHOP}'`)),
  },
  {
    name: 'stats_days_add_up',
    rule: 'The days of a product, or of the shop, add up to its lifetime figures.',
    violations: differences(
      MEASURES,
      [side("stats_buckets WHERE grain = 'day'", MEASURES)],
      [side('stats_totals', MEASURES)],
    ),
  },
  {
    name: 'stats_hours_add_up',
    rule: 'The hours that are still kept add up to their days.',
    violations: addsUp('hour', 'day'),
  },
  {
    name: 'stats_minutes_add_up',
    rule: 'The minutes that are still kept add up to their hours.',
    violations: addsUp('minute', 'hour'),
  },
];
