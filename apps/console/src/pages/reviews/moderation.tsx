import type { ReactNode } from 'react';
import type { Schemas } from '../../api/types';
import { words } from '../../language';
import { Action, QuickAction } from '../../ui/action';
import { Badge, CustomerLink, Time } from '../../ui/values';

const t = words({
  hidden: ['Hidden', '숨김'],
  hide: ['Hide', '숨기기'],
  hiding: [
    'Other customers will no longer see it. You can show it again.',
    '다른 고객에게 더 이상 보이지 않습니다. 다시 표시할 수 있습니다.',
  ],
  show: ['Show', '다시 표시'],
});

export function Byline({
  of: { authorId, authorName, createdAt, hidden },
}: {
  of: Schemas['Review' | 'ReviewComment'];
}): ReactNode {
  return (
    <>
      <small>
        <CustomerLink id={authorId!} name={authorName} /> · <Time at={createdAt} />
      </small>
      {hidden && <Badge tone="warn">{t.hidden}</Badge>}
    </>
  );
}

export function HideOrShow({
  hidden,
  set,
}: {
  hidden: boolean;
  set: (hidden: boolean) => Promise<unknown>;
}): ReactNode {
  return hidden ? (
    <QuickAction label={t.show} run={() => set(false)} />
  ) : (
    <Action label={t.hide} tone="danger" explanation={t.hiding} run={() => set(true)} />
  );
}
