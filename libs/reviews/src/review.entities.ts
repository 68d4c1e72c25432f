import { Column, Entity, PrimaryColumn } from 'typeorm';

export const COMMENTER_ROLES = ['customer', 'reviewer', 'staff'] as const;

@Entity('reviews')
export class Review {
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') productId!: string;
  @Column('varchar') authorId!: string;
  @Column('int') rating!: number;
  @Column('text') text!: string;
  /** A hidden review that its author deletes stays as an empty `removed` row, or writing it anew would undo the hiding. */
  @Column('varchar') status!: 'published' | 'hidden' | 'removed';
  /** Those that are not hidden. */
  @Column('int') commentCount!: number;
  @Column('datetime') createdAt!: Date;
  @Column('datetime', { nullable: true }) editedAt!: Date | null;
}

/** Its review's lock guards it. */
@Entity('review_comments')
export class Comment {
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') reviewId!: string;
  @Column('varchar') authorId!: string;
  @Column('varchar') authorRole!: (typeof COMMENTER_ROLES)[number];
  @Column('text') text!: string;
  @Column('boolean') hidden!: boolean;
  @Column('datetime') createdAt!: Date;
}
