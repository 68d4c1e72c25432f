import { Catch, UseFilters, type RpcExceptionFilter } from '@nestjs/common';
import { Ctx, EventPattern, Payload } from '@nestjs/microservices';
import type { EventDefinition } from '@openrun/database';
import { throwError, type Observable } from 'rxjs';
import type { Tempo } from '../transport.js';

export type Consumed = EventDefinition[] | 'all';

/** Nest would replace the error with a general one, and an outage could not be told from a bad event. */
@Catch()
class KeepError implements RpcExceptionFilter {
  catch(error: unknown): Observable<never> {
    return throwError(() => error);
  }
}

/**
 * Makes a controller's `method(tx, events)` a consumer with its own group. It gets each event once, in batches,
 * in the transaction that records them in the inbox. An event that it fails on comes again later, after newer ones.
 * After a small batch it rests for `restMs`, so that the next one shares its transaction among more events.
 * A `patient` one rests longer, and gives way to buyers while they are being turned away.
 */
export function Consumes(
  name: string,
  events: Consumed,
  { patient = false, restMs = patient ? 250 : 80 }: Partial<Tempo> = {},
): MethodDecorator {
  return (target, method, descriptor) => {
    Ctx()(target, method, 0);
    Payload()(target, method, 1);
    UseFilters(new KeepError())(target, method, descriptor);
    (EventPattern(name, { events, tempo: { patient, restMs } }) as MethodDecorator)(
      target,
      method,
      descriptor,
    );
  };
}
