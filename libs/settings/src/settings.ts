import { z } from 'zod';

type Environment = Record<string, string | undefined>;

export interface SettingDescription {
  name: string;
  description: string;
  required: boolean;
  default: unknown;
  schema: z.ZodType;
}

export class SettingsError extends Error {
  constructor(readonly problems: string[]) {
    super(`Invalid settings:\n${problems.map((problem) => `  ${problem}`).join('\n')}`);
  }
}

const declared: z.ZodObject[] = [];

/**
 * Declares a module's environment variables. Extend the result and provide the class:
 * `class OrderSettings extends Settings(z.object({ ORDER_HOLD_MINUTES: … })) {}`
 */
export function Settings<Schema extends z.ZodObject>(
  schema: Schema,
): new (environment?: Environment) => Readonly<z.output<Schema>> {
  declared.push(schema);
  return class {
    constructor(environment: Environment = process.env) {
      const { data, problems } = read(schema, environment);
      if (problems.length > 0) throw new SettingsError(problems);
      Object.assign(this, data);
    }
  } as new (environment?: Environment) => Readonly<z.output<Schema>>;
}

/** Reports the problems of every module at once, before any of them starts. */
export function checkSettings(environment: Environment = process.env): void {
  const problems = declared.flatMap((schema) => read(schema, environment).problems);
  if (problems.length > 0) throw new SettingsError(problems);
}

export function describeSettings(): SettingDescription[] {
  return declared.flatMap((schema) =>
    Object.entries<z.ZodType>(schema.shape).map(([name, setting]) => {
      const unset = setting.safeParse(undefined);
      const description = setting.description ?? '';
      return { name, description, required: !unset.success, default: unset.data, schema: setting };
    }),
  );
}

function read(schema: z.ZodObject, environment: Environment): { data: unknown; problems: string[] } {
  // Compose files and `.env` templates leave unused variables empty.
  const values = Object.fromEntries(
    Object.keys(schema.shape).map((name) => [name, environment[name] || undefined]),
  );
  const { data, error } = schema.safeParse(values);
  const problems = (error?.issues ?? []).map(({ path, code, message }) => {
    const name = String(path[0]);
    const missing = values[name] === undefined && code !== 'custom';
    return missing ? `${name} is not set. ${schema.shape[name]?.description ?? ''}` : `${name}: ${message}`;
  });
  return { data, problems };
}
