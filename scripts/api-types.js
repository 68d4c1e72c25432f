// Writes the built server's OpenAPI document as TypeScript. It runs before every check that reads the types,
// and its output is not committed, so they cannot fall behind the routes.
import { mkdirSync, writeFileSync } from 'node:fs';
import openapiTS, { astToString } from 'openapi-typescript';
import { describeServer } from '../dist/apps/server/src/index.js';

// A field with a default may be left out of a request.
const types = await openapiTS(await describeServer(), { defaultNonNullable: false });
mkdirSync('.cache', { recursive: true });
writeFileSync('.cache/openapi.d.ts', astToString(types));
