import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest, onRequestHookHandler } from 'fastify';
import { Problem } from './problem.js';

export const FILE_TYPE = 'application/octet-stream';

/** Each is held in memory until it has been answered. */
const MAX_UPLOADS = 2;

/** The body of a route that `takesFile`. */
export const FileBody = createParamDecorator(
  (_: unknown, context: ExecutionContext) =>
    context.switchToHttp().getRequest<FastifyRequest>().body ?? Buffer.alloc(0),
);

/** A route's own hooks run after the access check and before the body is read. */
export function acceptFileUploads(fastify: FastifyInstance): void {
  let uploads = 0;
  const admit: onRequestHookHandler = ({ headers }, reply, done) => {
    if (headers['content-type']?.startsWith('multipart/')) {
      return done(unsupported('Send the file itself as the body, not a form: curl --data-binary @FILE.'));
    }
    if (uploads >= MAX_UPLOADS) {
      return done(
        new Problem(503, 'unavailable', 'Other files are being imported. Try again shortly.', {
          retryAfter: 5,
        }),
      );
    }
    if (!reply.raw.closed) {
      uploads += 1;
      reply.raw.once('close', () => (uploads -= 1));
    }
    // The label says little: Windows calls a CSV file application/vnd.ms-excel, and curl calls it a form.
    headers['content-type'] = FILE_TYPE;
    done();
  };

  fastify.addHook('onRoute', (route) => {
    if (route.config?.takesFile) route.onRequest = [route.onRequest ?? [], admit].flat();
  });
  fastify.addContentTypeParser(FILE_TYPE, { parseAs: 'buffer' }, ({ routeOptions }, body, done) =>
    routeOptions.config.takesFile
      ? done(null, body)
      : done(unsupported('This route takes application/json.')),
  );
}

function unsupported(detail: string): Problem {
  return new Problem(415, 'unsupported_media_type', detail);
}
