export { openApplication, startServer, type Server } from './server.js';
export { describeServer } from './describe-server.js';
