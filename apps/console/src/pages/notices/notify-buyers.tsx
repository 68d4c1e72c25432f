import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { words } from '../../language';
import { Action } from '../../ui/action';
import { Field, TextArea } from '../../ui/fields';

const t = words({
  label: ['Notify buyers', '구매자에게 알림'],
  send: ['Send to all buyers', '모든 구매자에게 보내기'],
  explanation: [
    'Everyone who paid for this product and has not cancelled gets this, on every channel that reaches them.',
    '이 상품을 결제하고 취소하지 않은 모든 고객에게 가능한 모든 채널로 보냅니다.',
  ],
  title: ['Title', '제목'],
  text: ['Text', '내용'],
  sending: ['Sending. Follow it under Notices.', '발송을 시작했습니다. 알림 메뉴에서 확인하세요.'],
});

export function NotifyBuyers({ productId }: { productId: string }): ReactNode {
  return (
    <Action
      label={t.label}
      confirm={t.send}
      explanation={t.explanation}
      done={t.sending}
      run={(entries, header) =>
        api.POST('/v1/admin/bulk-notices', {
          params: { header },
          body: { productId, title: entries.text('title')!, text: entries.text('text')! },
        })
      }
    >
      <Field name="title" label={t.title} />
      <TextArea name="text" label={t.text} />
    </Action>
  );
}
