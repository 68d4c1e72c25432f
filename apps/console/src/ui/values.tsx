import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { dayAndTime, fullTime, shortId } from '../format';

export type Tone = 'neutral' | 'info' | 'good' | 'warn' | 'bad';

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

/** Makes the badge for one of the API's enums. A value without a label or a tone is a type error. */
export function statusBadge<Status extends string>(
  labels: Record<Status, string>,
  tones: Record<NoInfer<Status>, Tone>,
): (props: { status: Status }) => ReactNode {
  return ({ status }) => <Badge tone={tones[status]}>{labels[status]}</Badge>;
}

export function Time({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={fullTime(at)}>
      {dayAndTime(at)}
    </time>
  );
}

export function OrderLink({ id }: { id: string }): ReactNode {
  return (
    <Link href={`/orders/${id}`} className="code" title={id}>
      #{shortId(id)}
    </Link>
  );
}

export function CustomerLink({ id, name }: { id: string; name?: string | null }): ReactNode {
  return (
    <Link
      href={`/orders?${new URLSearchParams({ q: id })}`}
      className={name ? 'quiet' : 'quiet code'}
      title={id}
    >
      {name ?? shortId(id)}
    </Link>
  );
}

export function Meter({
  value,
  of,
  label,
  tone = 'info',
}: {
  value: number;
  of: number;
  label: string;
  tone?: Tone;
}): ReactNode {
  return <progress className={`meter ${tone}`} value={value} max={of || 1} aria-label={label} />;
}

/** A value with a quieter line under it. */
export function Stacked({ children, under }: { children: ReactNode; under: ReactNode }): ReactNode {
  return (
    <div className="stacked">
      <div>{children}</div>
      {under && <small>{under}</small>}
    </div>
  );
}

export function Json({ value }: { value: unknown }): ReactNode {
  return <pre>{JSON.stringify(value, null, 2)}</pre>;
}
