import { Settings } from '@openrun/settings';
import { pino } from 'pino';
import { z } from 'zod';

const LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

class LogSettings extends Settings(
  z.object({
    LOG_LEVEL: z
      .enum(LEVELS)
      .default('info')
      .describe(`One of ${LEVELS.join(', ')}.`),
  }),
) {}

/** JSON lines on standard error, which leaves standard output to a command's own report. */
export const log = pino(
  {
    level: new LogSettings().LOG_LEVEL,
    base: { pid: process.pid },
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    // The standard serializer copies every property, and a failed query's include its parameters.
    serializers: { err: (error: unknown) => ({ message: describeError(error), stack: framesOf(error) }) },
  },
  process.stderr,
);

/** One line about an error that is safe to log or store: MySQL quotes the values that it rejects. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const message =
    'sqlState' in error ? error.message.replace(/(entry|value:|near) '.*'/s, "$1 '…'") : error.message;
  const summary = `${'code' in error ? String(error.code) : error.name}: ${message}`;
  return error.cause ? `${summary} (${describeError(error.cause)})` : summary;
}

function framesOf(error: unknown): string[] | undefined {
  return error instanceof Error ? (error.stack?.match(/(?<=^ {4}at ).*/gm) ?? undefined) : undefined;
}
