export { Client, JWT_SECRET, ok, signToken, type Answer } from './client.js';
export { eventually } from './eventually.js';
export { type Instance, type Settings } from './instance.js';
export { writeToOutbox } from './outbox.js';
export { Shop } from './shop.js';
export { createTestDatabase, type TestDatabase } from './test-database.js';
