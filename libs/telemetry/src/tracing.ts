import { context, propagation, ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api';

/** Something that belongs to a trace although it is handled in a batch with others: a command, an event, a job. */
export interface Traced {
  traceparent?: string | null | undefined;
}

/** The W3C `traceparent` of the active span; undefined while tracing is off, or the trace is not sampled. */
export function currentTraceparent(): string | undefined {
  // Background work inherits the context of the request that woke it, and must not join that trace once it has ended.
  if (!trace.getActiveSpan()?.isRecording()) return undefined;
  const carrier: { traceparent?: string } = {};
  propagation.inject(context.active(), carrier);
  return carrier.traceparent;
}

/** Records `work` as a span in the trace of each item of a batch. Items outside any trace cost nothing. */
export async function inSpans<T>(name: string, items: Traced[], work: () => Promise<T>): Promise<T> {
  const parents = new Set(items.map(({ traceparent }) => traceparent));
  const spans = [...parents]
    .filter(Boolean)
    .map((traceparent) =>
      trace.getTracer('openrun').startSpan(name, {}, propagation.extract(ROOT_CONTEXT, { traceparent })),
    );
  // What the work publishes continues a trace only if the whole batch belongs to it.
  const active = parents.size === 1 && spans[0] ? trace.setSpan(ROOT_CONTEXT, spans[0]) : ROOT_CONTEXT;
  try {
    return await context.with(active, work);
  } catch (error) {
    // Not the message: a provider's may quote an address or a phone number.
    const type = error instanceof Error ? error.name : 'Error';
    for (const span of spans) span.setStatus({ code: SpanStatusCode.ERROR }).setAttribute('error.type', type);
    throw error;
  } finally {
    for (const span of spans) span.end();
  }
}
