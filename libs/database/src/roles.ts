export const ROLES = ['api', 'relay', 'consumers', 'jobs'] as const;

export type Role = (typeof ROLES)[number];

/** The roles that this process plays. A command-line tool plays none. */
export class ServedRoles extends Set<Role> {}
