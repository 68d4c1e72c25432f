import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import which from 'which';
import type { Shop } from './shop.js';

export function launchChromium() {
  return chromium.launch({ executablePath: which.sync('chromium') });
}

/** `nest build` on its own leaves the console out. */
export function buildConsoleIfMissing() {
  if (!existsSync('dist/apps/console/index.html')) execFileSync('npm', ['run', '--silent', 'build:console']);
}

export async function createStaff(shop: Shop): Promise<{ email: string; password: string }> {
  const email = 'ops@shop.example';
  const { code, stdout, stderr } = await shop.cli(['staff', 'create', '--email', email, '--json']);
  if (code !== 0) throw new Error(stderr);
  return { email, password: JSON.parse(stdout).password };
}
