import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import type { z } from 'zod';
import { invalidRequest } from './problem.js';

const MAX_ERRORS = 20;

/** Parses `@Body({ schema })`, `@Query({ schema })` and `@Param(name, { schema })`, naming each bad field. */
export class ValidationPipe implements PipeTransform {
  transform(value: unknown, { schema, type, data: name }: ArgumentMetadata): unknown {
    if (!schema) return value;
    const { data, error } = (schema as z.ZodType).safeParse(value);
    if (!error) return data;
    throw invalidRequest(
      ...error.issues.slice(0, MAX_ERRORS).map(({ path, message }) => ({
        field: path.join('.') || (name ?? type),
        message: message.slice(0, 300),
      })),
    );
  }
}
