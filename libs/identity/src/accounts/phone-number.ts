import { invalidRequest } from '@openrun/http';
import { parsePhoneNumberFromString, type CountryCode } from 'libphonenumber-js';

export function toE164(typed: string, defaultCountry: CountryCode): string {
  const phone = parsePhoneNumberFromString(typed, { defaultCountry, extract: false });
  // E.164 has no extensions, and dropping one would send notices to somebody else.
  if (phone?.isValid() && !phone.ext) return phone.number;
  throw invalidRequest({
    field: 'phone',
    message: `must be a phone number with no extension; outside ${defaultCountry}, start with + and the country code`,
  });
}
