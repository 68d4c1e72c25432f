import { newId } from '@openrun/database';
import type { CallerRole } from '@openrun/http';
import { Column, Entity, PrimaryColumn } from 'typeorm';

export const LOCALES = ['ko', 'en'] as const;

export type Locale = (typeof LOCALES)[number];

/** A person who signed up here, or the profile of one whose tokens the shop signs. Only the first has a login. */
@Entity('accounts')
export class Account {
  /** The `sub` of their tokens. */
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') role!: CallerRole;
  /** The email again, where it must be unique. Profiles may share an address, and so cannot block a sign-up. */
  @Column('varchar', { nullable: true }) login!: string | null;
  @Column('varchar', { nullable: true }) passwordHash!: string | null;
  @Column('varchar', { nullable: true }) resetDigest!: string | null;
  @Column('datetime', { nullable: true }) resetExpiresAt!: Date | null;
  @Column('varchar', { nullable: true }) name!: string | null;
  @Column('varchar', { nullable: true }) email!: string | null;
  @Column('varchar', { nullable: true }) phone!: string | null;
  @Column('varchar') locale!: Locale;
  @Column('boolean') emailNotices!: boolean;
  @Column('boolean') alimtalkNotices!: boolean;
  /** Ascends with time. Lists page by it, since a `sub` has no order and can be too long for a cursor. */
  @Column('varchar') position!: string;
}

export function blankAccount(id: string, role: CallerRole, locale: Locale): Account {
  return {
    id,
    role,
    login: null,
    passwordHash: null,
    resetDigest: null,
    resetExpiresAt: null,
    name: null,
    email: null,
    phone: null,
    locale,
    emailNotices: true,
    alimtalkNotices: true,
    position: newId(),
  };
}
