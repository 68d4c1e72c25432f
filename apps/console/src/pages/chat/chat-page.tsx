import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { useList } from '../../api/queries';
import { useStream } from '../../api/use-stream';
import { shortId } from '../../format';
import { words } from '../../language';
import { titles } from '../../titles';
import { EntryList } from '../../ui/entry-list';
import { Segments, useChoice, useParam } from '../../ui/filters';
import { LiveBadge } from '../../ui/live-badge';
import { Empty } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { Time } from '../../ui/values';
import { useRereading } from '../../api/use-rereading';
import { Room } from './room';

const t = words({
  inbox: ['Inbox', '문의함'],
  nobodyWaits: ['Nobody is waiting for an answer.', '답변을 기다리는 고객이 없습니다.'],
  nobodyWrote: ['Nobody has written yet.', '아직 대화가 없습니다.'],
  pick: ['Pick a conversation.', '대화를 선택하세요.'],
  unread: ['Unread messages', '읽지 않은 메시지'],
});

const SHOW = words({ awaiting: ['Awaiting an answer', '답변 대기'], all: ['All', '전체'] });
const INBOX = '/v1/admin/chat/inbox';

export function ChatPage(): ReactNode {
  const show = useChoice('show', SHOW);
  const [roomId, setRoomId] = useParam('room');
  const pages = useList(INBOX, { query: { show: show.value } });
  const live = useStream((init) => api.GET('/v1/admin/chat/inbox/stream', init), useRereading(INBOX));

  return (
    <Page title={titles.chat} badge={<LiveBadge live={live} />}>
      <div className="card chat">
        <section className="inbox" aria-label={t.inbox}>
          <header>
            <Segments label={t.inbox} choice={show} />
          </header>
          <EntryList pages={pages} empty={show.value === 'all' ? t.nobodyWrote : t.nobodyWaits}>
            {({ id, orderId, unread, lastMessage }) => (
              <button type="button" aria-current={id === roomId} onClick={() => setRoomId(id)}>
                <code>#{shortId(orderId)}</code>
                <small>
                  <Time at={lastMessage.createdAt} />
                </small>
                <span className={unread > 0 ? 'clamped' : 'clamped muted'}>{lastMessage.text}</span>
                {unread > 0 && (
                  <span className="tally info" title={t.unread}>
                    {unread}
                  </span>
                )}
              </button>
            )}
          </EntryList>
        </section>
        {roomId ? (
          <Room key={roomId} id={roomId} onClose={() => setRoomId(undefined)} />
        ) : (
          <Empty>{t.pick}</Empty>
        )}
      </div>
    </Page>
  );
}
