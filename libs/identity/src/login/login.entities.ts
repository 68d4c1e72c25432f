import { Column, Entity, PrimaryColumn } from 'typeorm';

/** One login, and the family of refresh tokens that descends from it. */
@Entity('sessions')
export class Session {
  /** A digest of the prefix that all the family's tokens share. */
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') accountId!: string;
  /** Of the newest token, the only one that works. */
  @Column('varchar') tokenDigest!: string;
  @Column('datetime') expiresAt!: Date;
}

/** Recent tries at one email (`subject`) from one network address (`source`). Both are digests. */
@Entity('login_attempts')
export class LoginAttempts {
  @PrimaryColumn('varchar') subject!: string;
  @PrimaryColumn('varchar') source!: string;
  @Column('int') attempts!: number;
  @Column('datetime') expiresAt!: Date;
}
