import { useInfiniteQuery } from '@tanstack/react-query';
import { Check, ChevronLeft } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { api } from '../../api/client';
import { get, queries, useGet } from '../../api/queries';
import type { Schemas } from '../../api/types';
import { useRereading } from '../../api/use-rereading';
import { useStream } from '../../api/use-stream';
import { words } from '../../language';
import { terms } from '../../terms';
import { QuickAction } from '../../ui/action';
import { Loaded } from '../../ui/loaded';
import { OrderLink, Time } from '../../ui/values';
import { ItemList } from '../orders/item-list';
import { OrderStatus } from '../orders/order-status';
import { Composer } from './composer';

const t = words({
  conversation: ['Conversation', '대화'],
  back: ['Back to the inbox', '문의함으로 돌아가기'],
  dismiss: ['No answer needed', '답변 불필요'],
  dismissed: ['Taken out of the queue', '답변 대기에서 제외했습니다'],
  earlier: ['Earlier messages', '이전 메시지'],
  erased: ['Erased', '삭제된 메시지'],
});

/** A room has its order's id. */
export function Room({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const path = { id };
  const { data: order } = useGet('/v1/admin/orders/{id}', { path });
  const query = useInfiniteQuery({
    queryKey: ['messages', id],
    queryFn: ({ pageParam: cursor }) =>
      get('/v1/chat/rooms/{id}/messages', { path, query: { cursor, limit: 50 } }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
  });
  const seq = query.data?.[0]?.seq;

  // Starting from the last message shown, so that none falls between the list and the stream.
  const header = { 'last-event-id': String(seq ?? 0) };
  useStream(
    (init) => api.GET('/v1/chat/rooms/{id}/stream', { ...init, params: { path, header } }),
    useRereading('messages'),
  );

  useEffect(() => {
    if (seq === undefined) return;
    api
      .PUT('/v1/chat/rooms/{id}/read', { params: { path: { id } }, body: { seq } })
      .then(() => queries.invalidateQueries({ queryKey: ['/v1/admin/chat/inbox'] }))
      // The room only stays unread.
      .catch(() => {});
  }, [id, seq]);

  return (
    <section className="room" aria-label={t.conversation}>
      <header>
        <button type="button" className="button icon" aria-label={t.back} onClick={onClose}>
          <ChevronLeft />
        </button>
        <div className="entry">
          <div className="row">
            <OrderLink id={id} />
            {order && <OrderStatus status={order.status} />}
          </div>
          <small>{order && <ItemList items={order.items} />}</small>
        </div>
        {query.data?.find(({ sender }) => sender !== 'system')?.sender === 'customer' && (
          <QuickAction
            label={t.dismiss}
            icon={Check}
            done={t.dismissed}
            run={() =>
              api.POST('/v1/admin/chat/rooms/{id}/dismiss', { params: { path }, body: { seq } }).then(onClose)
            }
          />
        )}
      </header>
      <div className="messages" role="log">
        <Loaded query={query}>
          {(messages) => (
            <ol>
              {query.hasNextPage && (
                <li className="system">
                  <button type="button" className="button" onClick={() => void query.fetchNextPage()}>
                    {t.earlier}
                  </button>
                </li>
              )}
              {messages.toReversed().map((message) => (
                <Message key={message.id} message={message} />
              ))}
            </ol>
          )}
        </Loaded>
      </div>
      <Composer roomId={id} />
    </section>
  );
}

function Message({ message: { sender, text, createdAt } }: { message: Schemas['ChatMessage'] }): ReactNode {
  return (
    <li className={sender}>
      <p className="prose">{text ?? <em>{t.erased}</em>}</p>
      <small>
        {sender !== 'system' && `${terms[sender]} · `}
        <Time at={createdAt} />
      </small>
    </li>
  );
}
