import type { LoggerService } from '@nestjs/common';
import { log } from '@openrun/telemetry';

/** Nest reports each module and route as it loads, which is detail for debugging only. */
export const nestLogger: LoggerService = {
  log: (message: unknown) => log.debug(String(message)),
  warn: (message: unknown) => log.warn(String(message)),
  error: (message: unknown) => log.error(message instanceof Error ? { err: message } : String(message)),
};
