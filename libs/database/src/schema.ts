import type { Type } from '@nestjs/common';
import type { MigrationInterface } from 'typeorm';

/** Something that is always true of the stored data. The audit runs every one against a single snapshot. */
export interface Invariant {
  name: string;
  /** What should hold, as a sentence for the operator. */
  rule: string;
  /** Selects one row for each violation, with the ids and figures that show it, and no personal details. */
  violations: string;
  /** For rules about what consumers derive, which hold only once every event has been handled. */
  whenIdle?: boolean;
}

/** What the imported modules have declared through `DatabaseModule.forFeature`. */
export const schema = {
  entities: new Set<Type>(),
  migrations: new Set<Type<MigrationInterface>>(),
  invariants: new Set<Invariant>(),
};
