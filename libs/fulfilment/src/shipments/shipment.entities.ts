import { Column, Entity, PrimaryColumn } from 'typeorm';

/** One parcel. Its order's lock guards it. */
@Entity('shipments')
export class Shipment {
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') orderId!: string;
  /** Set on the replacement of an exchange, which the order's lines do not count. */
  @Column('varchar', { nullable: true }) claimId!: string | null;
  @Column('varchar') carrier!: string;
  @Column('varchar') trackingNumber!: string;
  @Column('datetime') shippedAt!: Date;
  @Column('datetime', { nullable: true }) deliveredAt!: Date | null;
}

@Entity('shipment_lines')
export class ShipmentLine {
  @PrimaryColumn('varchar') shipmentId!: string;
  @PrimaryColumn('varchar') productId!: string;
  @Column('int') quantity!: number;
}
