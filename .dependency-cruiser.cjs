const FOUNDATION = ['settings', 'telemetry', 'database', 'http', 'messaging'];

/** What each library may import. Calls go one way; everything else is learned from events. */
const MAY_IMPORT = {
  settings: [],
  telemetry: ['settings'],
  database: ['settings', 'telemetry'],
  http: ['settings', 'telemetry', 'database'],
  messaging: ['settings', 'telemetry', 'database', 'http'],
  'local-stack': ['settings'],
  spreadsheets: FOUNDATION,

  operations: FOUNDATION,
  identity: FOUNDATION,
  catalog: [...FOUNDATION, 'spreadsheets'],
  coupons: FOUNDATION,
  payments: FOUNDATION,
  orders: [...FOUNDATION, 'spreadsheets', 'catalog', 'coupons', 'payments'],
  fulfilment: [...FOUNDATION, 'spreadsheets', 'catalog', 'orders'],
  reviews: [...FOUNDATION, 'identity', 'catalog', 'orders'],

  chat: [...FOUNDATION, 'identity', 'orders', 'payments', 'fulfilment'],
  stats: [...FOUNDATION, 'spreadsheets', 'catalog', 'orders'],
  notifications: [
    ...FOUNDATION,
    'identity',
    'catalog',
    'coupons',
    'payments',
    'orders',
    'fulfilment',
    'reviews',
    'chat',
  ],
  webhooks: FOUNDATION,
};

module.exports = {
  forbidden: [
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
    {
      name: 'only-through-index',
      comment: 'A library is imported through its index.ts.',
      severity: 'error',
      from: { path: '^((?:apps|libs)/[^/]+)/' },
      to: { path: '^(libs/|apps/server/)', pathNot: ['^$1/', '^(apps|libs)/[^/]+/src/index\\.ts$'] },
    },
    {
      name: 'libraries-know-no-app',
      severity: 'error',
      from: { path: '^libs/' },
      to: { path: '^(apps|test)/' },
    },
    {
      name: 'kafkajs-stays-in-its-transport',
      severity: 'error',
      from: { pathNot: '^libs/messaging/src/kafka/' },
      to: { path: 'node_modules/kafkajs/' },
    },
    ...Object.entries(MAY_IMPORT).map(([library, allowed]) => ({
      name: `${library}-imports`,
      severity: 'error',
      from: { path: `^libs/${library}/` },
      to: { path: '^libs/', pathNot: `^libs/(${[library, ...allowed].join('|')})/` },
    })),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.spec\\.ts$' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
