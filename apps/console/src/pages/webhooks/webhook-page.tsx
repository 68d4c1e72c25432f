import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { api } from '../../api/client';
import { useGet } from '../../api/queries';
import { words } from '../../language';
import { terms } from '../../terms';
import { titles } from '../../titles';
import { Action, QuickAction } from '../../ui/action';
import { Field } from '../../ui/fields';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { Deliveries } from './deliveries';
import { EndpointFields, endpointIn, EndpointStatus, SecretDialog } from './endpoint';

const t = words({
  deleting: [
    'It gets no more events, and its deliveries are forgotten. This cannot be undone.',
    '더 이상 이벤트를 보내지 않고 전송 내역도 사라집니다. 되돌릴 수 없습니다.',
  ],
  rotate: ['Replace secret', '시크릿 교체'],
  overlap: ['Hours for which the old secret signs as well', '기존 시크릿을 함께 사용할 시간'],
  test: ['Send a test', '테스트 전송'],
  tested: ['Test event on its way', '테스트 이벤트를 보냈습니다'],
});

export function WebhookPage({ id }: { id: string }): ReactNode {
  const params = { path: { id } };
  const query = useGet('/v1/admin/webhook-endpoints/{id}', params);
  const [secret, setSecret] = useState<string>();
  const [, navigate] = useLocation();

  return (
    <Loaded query={query}>
      {(endpoint) => (
        <Page
          title={endpoint.description ?? new URL(endpoint.url).host}
          summary={<code className="prose">{endpoint.url}</code>}
          badge={<EndpointStatus endpoint={endpoint} />}
          parent={{ href: '/webhooks', title: titles.webhooks }}
          actions={
            <>
              <Action
                label={terms.delete}
                tone="danger"
                explanation={t.deleting}
                run={() =>
                  api.DELETE('/v1/admin/webhook-endpoints/{id}', { params }).then(() => navigate('/webhooks'))
                }
              />
              <Action
                label={t.rotate}
                run={(entries) =>
                  api
                    .POST('/v1/admin/webhook-endpoints/{id}/rotate-secret', {
                      params,
                      body: { overlapHours: entries.number('overlapHours') },
                    })
                    .then(({ data }) => setSecret(data!.secret))
                }
              >
                <Field name="overlapHours" label={t.overlap} type="number" min={0} defaultValue={24} />
              </Action>
              <Action
                label={terms.edit}
                confirm={terms.save}
                run={(entries) =>
                  api.PATCH('/v1/admin/webhook-endpoints/{id}', { params, body: endpointIn(entries) })
                }
              >
                <EndpointFields endpoint={endpoint} />
              </Action>
              <QuickAction
                label={t.test}
                done={t.tested}
                run={() => api.POST('/v1/admin/webhook-endpoints/{id}/test', { params })}
              />
            </>
          }
        >
          {secret && <SecretDialog secret={secret} onClose={() => setSecret(undefined)} />}
          <Deliveries endpointId={id} />
        </Page>
      )}
    </Loaded>
  );
}
