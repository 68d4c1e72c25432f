import type { ReactNode } from 'react';
import { Refusal } from '../api/refusal';
import { words } from '../language';
import { Notice } from './notice';

const t = words({
  refused: ['That could not be done.', '처리하지 못했습니다.'],
  unanswered: ['The server did not answer. Try again.', '서버가 응답하지 않습니다. 다시 시도하세요.'],
});

const HEADLINES = words<Record<string, string>>({
  ambiguous_contact: [
    'Several customers match. Search for one of these ids.',
    '일치하는 고객이 여러 명입니다. 아래 ID 중 하나로 검색하세요.',
  ],
  body_too_large: ['That is too large.', '크기가 너무 큽니다.'],
  endpoint_disabled: ['This endpoint is turned off.', '사용 중지된 엔드포인트입니다.'],
  file_too_large: ['The file is too large.', '파일이 너무 큽니다.'],
  forbidden: ['This is not a staff account.', '직원 계정이 아닙니다.'],
  idempotency_key_reused: [
    'Your earlier attempt went through. Close this to see its result.',
    '앞선 시도가 이미 처리되었습니다. 창을 닫고 결과를 확인하세요.',
  ],
  internal_error: ['The server failed.', '서버에 오류가 발생했습니다.'],
  invalid_credentials: ['The email or password is wrong.', '이메일 또는 비밀번호가 올바르지 않습니다.'],
  invalid_request: ['Check what you entered.', '입력한 내용을 확인하세요.'],
  invalid_rows: [
    'Correct these rows, and choose the file again.',
    '아래 행을 고친 뒤 파일을 다시 선택하세요.',
  ],
  invalid_state: ['That is not possible at this stage.', '현재 상태에서는 할 수 없습니다.'],
  new_message: ['The customer has written again.', '고객의 새 메시지가 있습니다.'],
  not_found: ['Not found.', '찾을 수 없습니다.'],
  out_of_stock: ['There is not enough stock.', '재고가 부족합니다.'],
  quantity_unavailable: ['Fewer units are left than that.', '남은 수량보다 많습니다.'],
  rate_limited: ['Too many attempts. Wait a while.', '시도가 너무 많습니다. 잠시 후 다시 시도하세요.'],
  sku_taken: ['Another product has this SKU.', '이미 사용 중인 SKU입니다.'],
  unreachable: ['No channel reaches this customer.', '이 고객에게 보낼 수 있는 채널이 없습니다.'],
  unavailable: ['The shop is busy. Try again shortly.', '서버가 혼잡합니다. 잠시 후 다시 시도하세요.'],
  unreadable_file: ['The file cannot be read.', '파일을 읽을 수 없습니다.'],
  wrong_encoding: [
    'The file has another encoding. Pick it above.',
    '파일의 인코딩이 다릅니다. 위에서 인코딩을 선택하세요.',
  ],
});

/** Their detail would only repeat the headline, or speak to a programmer. */
const SAID_IN_FULL = ['invalid_credentials', 'idempotency_key_reused'];

export function FailureNotice({ error, children }: { error: Error; children?: ReactNode }): ReactNode {
  const problem = error instanceof Refusal ? error.problem : undefined;
  return (
    <Notice
      tone="bad"
      title={problem ? (HEADLINES[problem.code] ?? t.refused) : t.unanswered}
      action={children}
    >
      {problem && !SAID_IN_FULL.includes(problem.code) && problem.detail}
    </Notice>
  );
}
