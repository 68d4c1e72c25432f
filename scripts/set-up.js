// Makes a clone ready to run: installs if need be, then builds. It can import nothing but Node itself.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';

const { engines } = readJson('package.json');
const oldestNode = engines.node.replace('>=', '');
if (process.versions.node.localeCompare(oldestNode, 'en', { numeric: true }) < 0) {
  console.error(`Openrun needs Node ${oldestNode} or newer, and this is ${process.versions.node}.`);
  process.exit(1);
}

if (needsInstall()) {
  console.log('Installing dependencies');
  // No dependency needs its install script, and this package's own would build a second time.
  npm('ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error');
}
npm('run', '--silent', 'build');

/** npm writes its record of what is installed last, so an interrupted install has none. */
function needsInstall() {
  // A linked node_modules belongs to someone else, and `npm ci` would empty it.
  if (lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink()) return false;
  if (!existsSync('node_modules/.package-lock.json')) return true;

  const installed = readJson('node_modules/.package-lock.json').packages;
  return Object.entries(readJson('package-lock.json').packages).some(([path, wanted]) =>
    installed[path] ? installed[path].version !== wanted.version : path && !wanted.optional,
  );
}

function npm(...args) {
  const { status } = spawnSync('npm', args, { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

function readJson(file) {
  return JSON.parse(readFileSync(file, 'utf8'));
}
