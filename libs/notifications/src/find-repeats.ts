import { firstIdAt, groupBy, type Sql } from '@openrun/database';
import { KIND_OF_TYPE } from './kinds/kinds.js';
import type { Notice } from './notice.entities.js';

/** Newest first and one row only, so that a flood of notices is not read again for each batch of it. */
const EARLIER = `(SELECT ? AS id FROM notices FORCE INDEX (by_customer)
  WHERE customer_id = ? AND notices.id > ? AND type = ? AND JSON_VALUE(facts, '$.FIELD') = ? AND (? OR read_at IS NULL)
  ORDER BY notices.id DESC LIMIT 1)`;

/** The ids of the new notices that their kind's `quiet` keeps off the outside channels. Ask before storing them. */
export async function findRepeats(sql: Sql, notices: Notice[]): Promise<Set<string>> {
  const candidates = notices.flatMap((notice) => {
    const quiet = KIND_OF_TYPE.get(notice.type)?.quiet;
    return quiet ? { ...notice, ...quiet, subject: notice.facts[quiet.per] } : [];
  });
  const runs = [
    ...groupBy(candidates, ({ customerId, type, subject }) =>
      JSON.stringify([customerId, type, subject]),
    ).values(),
  ];
  if (runs.length === 0) return new Set();

  const firsts = runs.map(([first]) => first!);
  const preceded = await sql.query<{ id: string }>(
    firsts.map(({ per }) => EARLIER.replace('FIELD', per)).join(' UNION ALL '),
    firsts.flatMap(({ id, customerId, minutes, type, subject, untilRead }) => [
      id,
      customerId,
      firstIdAt(Date.now() - minutes * 60_000),
      type,
      subject,
      !untilRead,
    ]),
  );
  return new Set([...preceded, ...runs.flatMap((run) => run.slice(1))].map(({ id }) => id));
}
