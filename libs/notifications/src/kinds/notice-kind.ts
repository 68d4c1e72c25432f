import type { EventDefinition } from '@openrun/database';
import type { Locale } from '@openrun/identity';
import type { Formats } from './formats.js';

export interface Template {
  title: string;
  body: string;
}

/** A notice stays in the inbox alone if it follows another of its kind, about the same thing, this closely. */
export interface Quiet {
  /** The kept field that names the thing. */
  per: string;
  minutes: number;
  /** Whether a notice that has been read no longer counts. */
  untilRead: boolean;
}

export type Variables = Record<string, string>;

/**
 * Templates name their variables as Kakao does, `#{amount}`, so the same text can be registered there. Beside a
 * kind's own variables there are `orderId` and `items` for an event about an order, and `product` for a kept `productId`.
 */
export interface NoticeKind<Data = unknown, Kept = unknown> extends Record<Locale, Template> {
  type: string;
  event?: EventDefinition<Data>;
  /** Who is told, if anyone. By default the event's `customerId`. */
  to?(data: Data): string | false;
  /** The fields of the event that the notice keeps. The inbox shows them as `data`. */
  keep?: string[];
  quiet?: Quiet;
  variables?(facts: Kept, formats: Formats): Variables;
}

export function defineKind<Data, Field extends keyof Data & string = never>(
  kind: NoticeKind<Data, Pick<Data, Field>> & { keep?: Field[] },
): NoticeKind {
  return kind;
}

const PLACEHOLDER = /#\{(\w+)\}/g;

export function variableNames({ title, body }: Template): string[] {
  return [...new Set(Array.from(`${title}\n${body}`.matchAll(PLACEHOLDER), ([, name]) => name!))];
}

/** One pass, so a value that looks like a placeholder stays as it is. */
export function fill(template: string, variables: Variables): string {
  return template.replace(PLACEHOLDER, (_, name: string) => variables[name]!);
}
