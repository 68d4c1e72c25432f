import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('idempotency_keys')
export class IdempotencyKey {
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') fingerprint!: string;
  @Column('varchar') resourceId!: string;
}
