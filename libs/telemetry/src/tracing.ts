import { context, propagation, ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api';
import { describeError } from './log.js';

/** Something that belongs to a trace although it is handled in a batch with others: a command, an event, a job. */
export interface Traced {
  traceparent?: string | null | undefined;
}

/** The W3C `traceparent` of the active span; undefined while tracing is off. */
export function currentTraceparent(): string | undefined {
  const carrier: { traceparent?: string } = {};
  propagation.inject(context.active(), carrier);
  return carrier.traceparent;
}

/** Records `work` as a span in the trace of each item of a batch. Items outside any trace cost nothing. */
export async function inSpans<T>(name: string, items: Traced[], work: () => Promise<T>): Promise<T> {
  const spans = items
    .filter(({ traceparent }) => traceparent)
    .map(({ traceparent }) =>
      trace.getTracer('openrun').startSpan(name, {}, propagation.extract(ROOT_CONTEXT, { traceparent })),
    );
  try {
    return await work();
  } catch (error) {
    for (const span of spans) span.setStatus({ code: SpanStatusCode.ERROR, message: describeError(error) });
    throw error;
  } finally {
    for (const span of spans) span.end();
  }
}
