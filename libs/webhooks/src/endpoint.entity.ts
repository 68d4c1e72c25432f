import { Column, Entity, PrimaryColumn } from 'typeorm';

export const MAX_ENDPOINTS = 16;

@Entity('webhook_endpoints')
export class Endpoint {
  @PrimaryColumn('varchar') id!: string;
  /** Which of the `MAX_ENDPOINTS` kinds of job is this endpoint's own. */
  @Column('int') slot!: number;
  @Column('varchar') url!: string;
  @Column('varchar', { nullable: true }) description!: string | null;
  @Column('simple-json') eventTypes!: string[];
  @Column('boolean') enabled!: boolean;
  @Column('varchar') secret!: string;
  /** The secret before the last rotation, which also signs until the receiver has had time to change over. */
  @Column('varchar', { nullable: true }) oldSecret!: string | null;
  @Column('datetime', { nullable: true }) oldSecretExpiresAt!: Date | null;
  /** The first failed attempt since the last one that succeeded. */
  @Column('datetime', { nullable: true }) failingSince!: Date | null;
  @Column('datetime') createdAt!: Date;
}

export function secretsOf({ secret, oldSecret, oldSecretExpiresAt }: Endpoint, now: Date): string[] {
  return oldSecret && now < oldSecretExpiresAt! ? [secret, oldSecret] : [secret];
}
