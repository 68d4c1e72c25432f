export { currencyDigits } from './currency-digits.js';
export { flag, list, wholeNumber } from './setting-types.js';
export { checkSettings, describeSettings, Settings, SettingsError } from './settings.js';
export { ShopSettings } from './shop.settings.js';
