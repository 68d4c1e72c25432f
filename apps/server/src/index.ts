export { openApplication, startServer, type Server } from './server.js';
