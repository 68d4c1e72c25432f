import { gzipSync } from 'node:zlib';
import { createStaff, launchChromium } from '../support/browser.js';
import type { Scenario } from './bench.js';

/** Everything that a browser with an empty cache fetches, from the login to a drawn dashboard. */
const firstLoad: Scenario = (bench) =>
  bench.withShop({}, async (shop) => {
    const { email, password } = await createStaff(shop);
    const browser = await launchChromium();
    try {
      const page = await browser.newPage({ locale: 'en' });
      const bodies: Promise<Buffer>[] = [];
      // The live stream never finishes, and so is not counted.
      page.on('requestfinished', (request) =>
        bodies.push(request.response().then((response) => response!.body())),
      );

      await page.goto(`${shop.url}/console`);
      await page.getByLabel('Email').fill(email);
      await page.getByLabel('Password').fill(password);
      await page.getByRole('button', { name: 'Log in' }).click();
      await page.locator('.chart svg').waitFor();
      await page.evaluate('document.fonts.ready');

      // The server would send this browser Brotli, which is smaller.
      const sizes = (await Promise.all(bodies)).map((body) => gzipSync(body).length);
      await bench.report({
        name: "The console's first load, gzipped",
        value: sizes.reduce((sum, size) => sum + size) / 1000,
        unit: 'KB',
        note: `${sizes.length} requests`,
        ceiling: 300,
      });
    } finally {
      await browser.close();
    }
  });

export default firstLoad;
