import type { Verdict } from './channel.js';
import type { Receipt } from './solapi-api.js';

/** Solapi's or the shop's to mend, after which the same message will go. */
const MENDABLE: Record<string, string> = {
  1020: 'the account is not known',
  1024: 'a server error',
  1030: 'the balance is too low',
  1041: 'SOLAPI_PF_ID is not valid',
  1042: 'the template id is not valid',
  1043: 'the text differs from the registered template',
  1062: 'SOLAPI_SENDER is not registered',
  2024: 'a server error',
  2062: 'SOLAPI_SENDER is not registered',
  2230: 'the balance is too low',
};

const FINAL: Record<string, string> = {
  1011: 'it is malformed',
  1028: 'it holds unprintable characters',
  1029: 'it holds characters that a text message cannot carry',
  1031: 'it is too long',
  1058: 'there is no route to the number',
  1060: 'the number is blocked',
  1061: 'the recipient opted out',
  2060: 'the number is blocked',
  2061: 'the recipient opted out',
};

/** Codes of 1xxx and 2xxx are Solapi's refusals, except 2000. From 3000 on, Kakao or a carrier has had the message. */
export function wasAccepted({ statusCode }: Receipt): boolean {
  return !statusCode || statusCode === '2000' || statusCode >= '3000';
}

export function toVerdict(receipt: Receipt | undefined): Verdict {
  if (!receipt) return { status: 'retrying', cause: "Solapi's answer did not mention the message." };
  if (wasAccepted(receipt)) return { status: 'sent', providerId: receipt.messageId ?? null };
  const code = receipt.statusCode!;
  const reason = MENDABLE[code] ?? FINAL[code] ?? "see Solapi's list of status codes";
  return {
    status: code in MENDABLE ? 'retrying' : 'failed',
    cause: `Solapi refused the message with ${code}: ${reason}.`,
  };
}
