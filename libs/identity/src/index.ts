export { Tokens } from './access/tokens.js';
export { IdentityModule } from './identity.module.js';
