/** An error and its causes, as a person at a terminal needs them. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : error.cause;
  return [error.message, cause && explain(cause)].filter(Boolean).join('\n  because: ');
}
