import { z } from 'zod';
import { email, newPassword, password } from '../accounts/accounts.schemas.js';

const token = z.string().trim().min(1).max(200);

export const credentialsSchema = z.object({ email, password });

export const refreshSchema = z.object({ refreshToken: token });

export const passwordChangeSchema = z.object({ currentPassword: password, newPassword });

export const resetRequestSchema = z.object({ email });

export const resetSchema = z.object({ token, newPassword });

export const tokenPairSchema = z.object({
  accessToken: z.string(),
  refreshToken: z.string().describe('Works once. Using it a second time ends the login.'),
  expiresIn: z.int().describe('Seconds until the access token expires.'),
  tokenType: z.literal('Bearer'),
});

export type Credentials = z.output<typeof credentialsSchema>;
export type Refresh = z.output<typeof refreshSchema>;
export type PasswordChange = z.output<typeof passwordChangeSchema>;
export type ResetRequest = z.output<typeof resetRequestSchema>;
export type Reset = z.output<typeof resetSchema>;
export type TokenPair = z.output<typeof tokenPairSchema>;
