import { readFileSync } from 'node:fs';
import { constants } from 'node:zlib';
import { defineConfig, type Plugin } from 'vite';
import { compression, defineAlgorithm } from 'vite-plugin-compression2';

// Brotli's highest quality would take longer than the rest of the build.
const brotli = defineAlgorithm('brotliCompress', { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } });

/** `build.license` gathers those of scripts only. */
const typefaceLicence: Plugin = {
  name: 'typeface-licence',
  generateBundle() {
    const source = readFileSync(
      new URL('../../node_modules/@fontsource-variable/inter/LICENSE', import.meta.url),
    );
    this.emitFile({ type: 'asset', fileName: 'inter-license.txt', source });
  },
};

// Otherwise a NODE_ENV left in the shell would put React's development build in the package.
if (process.argv.includes('build')) process.env.NODE_ENV = 'production';

export default defineConfig({
  base: '/console/',
  plugins: [typefaceLicence, compression({ include: /\.(js|css)$/, algorithms: ['gzip', brotli] })],
  build: {
    outDir: '../../dist/apps/console',
    emptyOutDir: true,
    // The first versions with light-dark(), on which the themes rest.
    target: ['chrome123', 'firefox120', 'safari17.5'],
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    // One script, so that a page left open never asks for a part that an upgrade has removed.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    // Libraries say 'use client' for frameworks that also render on a server.
    rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
    license: { fileName: 'licenses.md' },
  },
  server: { proxy: { '/v1': process.env.OPENRUN_URL ?? 'http://127.0.0.1:3000' } },
});
