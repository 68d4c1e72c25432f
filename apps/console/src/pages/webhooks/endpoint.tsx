import type { ReactNode } from 'react';
import { useGet } from '../../api/queries';
import type { Item } from '../../api/types';
import { words } from '../../language';
import { Dialog } from '../../ui/dialog';
import type { Entries } from '../../ui/entries';
import { Checkbox, Field } from '../../ui/fields';
import { Loaded } from '../../ui/loaded';
import { statusBadge } from '../../ui/values';

export type Endpoint = Item<'/v1/admin/webhook-endpoints'>;

const t = words({
  description: ['Description', '설명'],
  events: ['Events', '이벤트'],
  enabled: ['Send events to it', '이벤트 전송 사용'],
  secret: ['Signing secret', '서명 시크릿'],
  once: ['Copy it now. It is shown only this once.', '지금 복사하세요. 다시 표시되지 않습니다.'],
});

const Status = statusBadge(
  words({ on: ['On', '사용 중'], failing: ['Failing', '실패 중'], off: ['Off', '중지됨'] }),
  {
    on: 'good',
    failing: 'bad',
    off: 'neutral',
  },
);

export function EndpointStatus({ endpoint: { enabled, failingSince } }: { endpoint: Endpoint }): ReactNode {
  return <Status status={!enabled ? 'off' : failingSince ? 'failing' : 'on'} />;
}

export function EndpointFields({ endpoint }: { endpoint?: Endpoint }): ReactNode {
  const types = useGet('/v1/admin/webhook-event-types');
  const chosen = endpoint?.eventTypes ?? [];
  return (
    <>
      <Field name="url" label="URL" type="url" defaultValue={endpoint?.url} />
      <Field
        name="description"
        label={t.description}
        optional
        defaultValue={endpoint?.description ?? undefined}
      />
      <fieldset>
        <legend>{t.events}</legend>
        <Loaded query={types}>
          {({ items }) => (
            <div className="event-types">
              {[...new Set([...items.map(({ type }) => type), ...chosen])].toSorted().map((type) => (
                <Checkbox
                  key={type}
                  name="eventTypes"
                  value={type}
                  label={type}
                  defaultChecked={chosen.includes(type)}
                />
              ))}
            </div>
          )}
        </Loaded>
      </fieldset>
      <Checkbox name="enabled" label={t.enabled} defaultChecked={endpoint?.enabled ?? true} />
    </>
  );
}

export function endpointIn(
  entries: Entries,
): Pick<Endpoint, 'url' | 'description' | 'eventTypes' | 'enabled'> {
  return {
    url: entries.text('url')!,
    description: entries.text('description') ?? null,
    eventTypes: entries.all('eventTypes'),
    enabled: entries.checked('enabled'),
  };
}

export function SecretDialog({ secret, onClose }: { secret: string; onClose: () => void }): ReactNode {
  return (
    <Dialog title={t.secret} onClose={onClose}>
      <div className="form">
        <p className="muted">{t.once}</p>
        <input
          className="code"
          aria-label={t.secret}
          readOnly
          value={secret}
          onFocus={({ target }) => target.select()}
        />
      </div>
    </Dialog>
  );
}
