export { Tokens } from './access/tokens.js';
export { LOCALES, type Locale } from './accounts/account.entity.js';
export { Accounts } from './accounts/accounts.js';
export { type Contact } from './accounts/accounts.schemas.js';
export { IdentityModule } from './identity.module.js';
export { IdentitySettings } from './identity.settings.js';
export { Mailer } from './mail/mailer.js';
export { secureUrl } from './secure-url.js';
