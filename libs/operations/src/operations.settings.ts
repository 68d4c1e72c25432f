import { Settings } from '@openrun/settings';
import { z } from 'zod';

export class OperationsSettings extends Settings(
  z.object({
    METRICS_TOKEN: z
      .string()
      .regex(/^[!-~]{16,}$/, 'must be at least 16 ASCII characters, with no spaces')
      .optional()
      .describe('A bearer token that opens /metrics and nothing else. Without it, only a staff token does.'),
    OTEL_EXPORTER_OTLP_ENDPOINT: z
      .url({ protocol: /^https?$/, error: 'must be a URL such as http://collector:4318' })
      .optional()
      .describe('An OpenTelemetry collector that takes OTLP over HTTP. Tracing is off unless this is set.'),
  }),
) {}
