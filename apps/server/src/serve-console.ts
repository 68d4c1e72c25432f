import { fileURLToPath } from 'node:url';
import { fastifyStatic } from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';

const BUILT = fileURLToPath(new URL('../../console', import.meta.url));

/** The page holds a staff token, so it may run, load and call nothing but this server's own. */
const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    ...['script', 'style', 'font', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

/** A Fastify plugin that serves the built console at /console. */
export async function serveConsole(fastify: FastifyInstance): Promise<void> {
  await fastify.register(fastifyStatic, {
    root: `${BUILT}/assets`,
    prefix: '/console/assets/',
    preCompressed: true,
    // An asset's name holds a hash of its content.
    immutable: true,
    maxAge: '1y',
    setHeaders: (reply) => void reply.headers(HEADERS),
  });

  // The page does its own routing. A packed file's date is fixed, so it cannot show that the page has changed.
  const page = { cacheControl: false, etag: false, lastModified: false };
  const sendPage = (_request: unknown, reply: FastifyReply): FastifyReply =>
    reply.header('cache-control', 'no-cache').sendFile('index.html', BUILT, page);
  fastify.get('/console', sendPage);
  fastify.get('/console/*', sendPage);
}
