import type { Locale } from '../accounts/account.entity.js';

export const RESET_MINUTES = 30;

const WORDING = {
  ko: {
    subject: '비밀번호 재설정 안내',
    link: '아래 링크에서 새 비밀번호를 설정해 주세요.',
    code: '비밀번호 재설정 화면에 아래 코드를 입력해 주세요.',
    closing: `${RESET_MINUTES}분 동안 한 번만 사용할 수 있습니다. 요청하신 적이 없다면 이 메일은 무시하셔도 됩니다.`,
  },
  en: {
    subject: 'Reset your password',
    link: 'Choose a new password here:',
    code: 'Enter this code to choose a new password:',
    closing: `It works once, within ${RESET_MINUTES} minutes. If you did not ask for it, ignore this mail.`,
  },
} satisfies Record<Locale, object>;

/** Holds nothing that the account's owner typed, since anyone can sign up with another person's address. */
export function resetMail(locale: Locale, token: string, page?: string): { subject: string; text: string } {
  const { subject, link, code, closing } = WORDING[locale];
  // Browsers keep a fragment to themselves, so the token reaches no access log or Referer header.
  const instructions = page ? [link, new URL(`#token=${token}`, page).href] : [code, token];
  return { subject, text: [...instructions, closing].join('\n\n') };
}
