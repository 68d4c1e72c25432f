import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule, type OpenAPIObject, type SchemaObject } from '@nestjs/swagger';
import { z } from 'zod';
import { problemSchema } from './problem.js';

export function serveOpenApi(app: INestApplication): void {
  SwaggerModule.setup('docs', app, () => describeApi(app), {
    jsonDocumentUrl: 'openapi.json',
    raw: ['json'],
    customSiteTitle: 'Openrun API',
    swaggerOptions: { validatorUrl: null },
  });
}

export function describeApi(app: INestApplication): OpenAPIObject {
  const outline = new DocumentBuilder()
    .setTitle('Openrun')
    .setDescription(
      'Money is an integer of minor units, times are RFC 3339, and errors are RFC 9457 problem details.',
    )
    .setVersion('1')
    .addBearerAuth()
    .build();
  const document = SwaggerModule.createDocument(app, outline, {
    operationIdFactory: (controller, method) => `${controller.replace(/Controller$/, '')}_${method}`,
  });
  const Problem = z.toJSONSchema(problemSchema, { target: 'openapi-3.0' }) as SchemaObject;
  document.components = { ...document.components, schemas: { ...document.components?.schemas, Problem } };
  return document;
}
