// Prints `N passed, N failed` from the file that `jest --json` wrote.
import { readFileSync } from 'node:fs';

const text = readFileSync(process.argv[2], 'utf8');
if (!text) {
  console.error('Jest ended before it ran any test.');
  process.exit(1);
}

// A suite that could not even load has no failed tests to count.
const { numPassedTests, numFailedTests, numRuntimeErrorTestSuites } = JSON.parse(text);
console.log(`${numPassedTests} passed, ${numFailedTests + numRuntimeErrorTestSuites} failed`);
