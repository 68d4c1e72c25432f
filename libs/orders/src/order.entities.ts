import { Column, Entity, PrimaryColumn } from 'typeorm';

export const ORDER_STATUSES = [
  'pending_payment',
  'paid',
  'shipped',
  'delivered',
  'cancelled',
  'expired',
] as const;

export type OrderStatus = (typeof ORDER_STATUSES)[number];

export interface Address {
  name: string;
  phone?: string | undefined;
  line1: string;
  line2?: string | undefined;
  city?: string | undefined;
  region?: string | undefined;
  postalCode?: string | undefined;
  country?: string | undefined;
}

/** The prices are those of the moment it was placed, and never change. */
@Entity('orders')
export class Order {
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') customerId!: string;
  @Column('varchar') status!: OrderStatus;
  @Column('varchar') currency!: string;
  @Column('bigint') subtotal!: number;
  @Column('bigint') discount!: number;
  @Column('bigint') shippingFee!: number;
  @Column('bigint') total!: number;
  @Column('varchar', { nullable: true }) couponId!: string | null;
  @Column('simple-json', { nullable: true }) shippingAddress!: Address | null;
  /** While unpaid, one of the customer's few slots. A unique key makes that cap hold across instances. */
  @Column('int', { nullable: true }) holdSlot!: number | null;
  /** While unpaid, when its hold ends. */
  @Column('datetime', { nullable: true }) expiresAt!: Date | null;
  /** Null also for a paid order that cost nothing. */
  @Column('varchar', { nullable: true }) paymentId!: string | null;
  @Column('bigint') paidAmount!: number;
  /** The refunds of its payment that have been asked for, confirmed or not. */
  @Column('bigint') refundAmount!: number;
  @Column('datetime', { nullable: true }) paidAt!: Date | null;
  @Column('datetime') createdAt!: Date;
}

@Entity('order_lines')
export class OrderLine {
  @PrimaryColumn('varchar') orderId!: string;
  @PrimaryColumn('int') position!: number;
  @Column('varchar') productId!: string;
  /** Repeats the order's, so that "who bought this product" is one index. */
  @Column('varchar') customerId!: string;
  @Column('varchar') name!: string;
  @Column('bigint') unitPrice!: number;
  @Column('int') quantity!: number;
  /** The line's share of the order's discount. */
  @Column('bigint') discount!: number;
  @Column('int') cancelledQuantity!: number;
  @Column('int') shippedQuantity!: number;
  @Column('int') deliveredQuantity!: number;
  @Column('int') returnedQuantity!: number;
}

export interface OrderWithLines extends Order {
  lines: OrderLine[];
}

/** A step in an order's life. Placing needs none, since the order itself records that. */
@Entity('order_timeline')
export class TimelineEntry {
  @PrimaryColumn('varchar') orderId!: string;
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') type!: string;
  @Column('varchar') actor!: 'customer' | 'staff' | 'system';
  @Column('varchar', { nullable: true }) staffId!: string | null;
  @Column('simple-json') detail!: Record<string, unknown>;
  @Column('datetime') at!: Date;
}
