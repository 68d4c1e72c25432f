import { newId } from '@openrun/database';
import { Column, Entity, PrimaryColumn } from 'typeorm';

export const DELIVERY_STATUSES = ['pending', 'delivered', 'failed'] as const;

export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

export interface Attempt {
  at: string;
  durationMs: number;
  responseStatus: number | null;
  /** Null if the endpoint took the delivery. */
  error: string | null;
}

/** One event on its way to one endpoint. */
@Entity('webhook_deliveries')
export class Delivery {
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') endpointId!: string;
  @Column('varchar') eventId!: string;
  @Column('varchar') eventType!: string;
  /** The very text that is signed and sent, on every attempt. */
  @Column('text') body!: string;
  @Column('varchar') status!: DeliveryStatus;
  /** The job that sends it. A replay has a new one. */
  @Column('varchar') jobId!: string;
  /** Since it was made or last replayed. */
  @Column('int') failures!: number;
  @Column('simple-json') attempts!: Attempt[];
  @Column('datetime') createdAt!: Date;
  @Column('datetime') updatedAt!: Date;
}

export function newDelivery(
  endpointId: string,
  { id: eventId, type, time, data }: { id: string; type: string; time: Date; data: unknown },
): Delivery {
  const id = newId();
  const now = new Date();
  return {
    id,
    endpointId,
    eventId,
    eventType: type,
    body: JSON.stringify({ type, timestamp: time, data }),
    status: 'pending',
    jobId: id,
    failures: 0,
    attempts: [],
    createdAt: now,
    updatedAt: now,
  };
}
