import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('products')
export class Product {
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') sku!: string;
  @Column('varchar') name!: string;
  @Column('bigint') price!: number;
  /** Units that can still be ordered. Only a `Shelf` changes it. */
  @Column('bigint') stock!: number;
  @Column('int', { nullable: true }) maxPerCustomer!: number | null;
  @Column('datetime', { nullable: true }) saleStartsAt!: Date | null;
  @Column('datetime', { nullable: true }) saleEndsAt!: Date | null;
  @Column('boolean') archived!: boolean;
  @Column('datetime') createdAt!: Date;
  /** When the name was written. The `NameIndex` relies on it. */
  @Column('datetime') namedAt!: Date;
}

/** Apart from the product's row, which buyers lock: a review neither waits for a sale nor holds one up. */
@Entity('product_ratings')
export class ProductRating {
  @PrimaryColumn('varchar') productId!: string;
  @Column('int') count!: number;
  @Column('int') sum!: number;
}

/** The window includes its start and excludes its end. */
export function isOnSale({ archived, saleStartsAt, saleEndsAt }: Product, now: Date): boolean {
  return !archived && !(saleStartsAt && now < saleStartsAt) && !(saleEndsAt && now >= saleEndsAt);
}
