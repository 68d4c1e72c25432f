import { Column, Entity, PrimaryColumn } from 'typeorm';

/** The row stays when its like is taken back, so that there is always something to lock. */
@Entity('product_likes')
export class Like {
  @PrimaryColumn('varchar') customerId!: string;
  @PrimaryColumn('varchar') productId!: string;
  /** Orders a customer's likes. Null, as is `likedAt`, while the product is not liked. */
  @Column('varchar', { nullable: true }) likeId!: string | null;
  @Column('datetime', { nullable: true }) likedAt!: Date | null;
}
