import { oneLine, pageQuery, text } from '@openrun/http';
import { z } from 'zod';
import { isSubject } from '../access/tokens.js';
import { LOCALES, type Account } from './account.entity.js';

export const email = z.string().trim().toLowerCase().max(254).check(z.email('must be an email address'));

export const password = z.string().min(1).max(128, 'must be at most 128 characters');

export const newPassword = password.min(8, 'must be at least 8 characters');

export const customerId = z.string().refine(isSubject, 'must be 1 to 255 characters');

const name = oneLine(100);

const phone = text(40).describe('As people type it, such as 010-1234-5678 or +82 10 1234 5678.');

const locale = z.enum(LOCALES);

const notices = z.object({ email: z.boolean(), alimtalk: z.boolean() });

export const newAccountSchema = z.object({
  email,
  password: newPassword,
  name: name.optional(),
  phone: phone.optional(),
  locale: locale.optional(),
});

export const profileChangeSchema = z
  .object({
    name: name.nullable(),
    email: email.nullable(),
    phone: phone.nullable(),
    locale,
    notices: notices.partial(),
    currentPassword: password.describe('Needed to change an email that is also the login.'),
  })
  .partial()
  .describe('What is left out stays as it is, and null clears.');

const contactSchema = z.object({
  name: z.string().nullable(),
  email: z.string().nullable(),
  phone: z.string().nullable().describe('In E.164 form, such as +821012345678.'),
  locale,
  notices,
});

export const profileSchema = contactSchema.extend({
  id: z.string(),
  role: z.enum(['customer', 'staff']),
  hasPassword: z.boolean().describe('False for a customer whose tokens the shop signs.'),
});

export const customersQuery = pageQuery.extend({ email: email.optional(), phone: phone.optional() });

export type NewAccount = z.output<typeof newAccountSchema>;
export type ProfileChange = z.output<typeof profileChangeSchema>;
export type Contact = z.output<typeof contactSchema>;
export type Profile = z.output<typeof profileSchema>;
export type CustomersQuery = z.output<typeof customersQuery>;

export function toContact({ name, email, phone, locale, emailNotices, alimtalkNotices }: Account): Contact {
  return { name, email, phone, locale, notices: { email: emailNotices, alimtalk: alimtalkNotices } };
}

export function toProfile(account: Account): Profile {
  return { id: account.id, role: account.role, ...toContact(account), hasPassword: account.login !== null };
}
