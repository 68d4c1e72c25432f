export default {
  testMatch: ['<rootDir>/{apps,libs,test}/**/*.spec.ts'],
  // `npm test` sets these when Kafka or Chromium cannot be had.
  testPathIgnorePatterns: [
    ...(process.env.EVENT_TRANSPORT === 'direct' ? ['\\.kafka\\.spec\\.ts$'] : []),
    ...(process.env.TEST_WITHOUT_BROWSER ? ['\\.browser\\.spec\\.ts$'] : []),
  ],
  modulePathIgnorePatterns: ['<rootDir>/dist'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': '@swc/jest' },
  moduleNameMapper: {
    '^@openrun/server$': '<rootDir>/apps/server/src/index.ts',
    '^@openrun/(.+)$': '<rootDir>/libs/$1/src/index.ts',
    '^(\\.{1,2}/.+)\\.js$': '$1',
  },
  globalSetup: '<rootDir>/test/support/global-setup.ts',
  globalTeardown: '<rootDir>/test/support/global-teardown.ts',
  maxWorkers: 2,
  testTimeout: 90_000,
};
