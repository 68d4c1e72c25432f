import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../../api/client';
import { useList } from '../../api/queries';
import { words } from '../../language';
import { terms } from '../../terms';
import { titles } from '../../titles';
import { Action } from '../../ui/action';
import { Card, Page } from '../../ui/page';
import { PagedTable } from '../../ui/table';
import { Stacked, Time } from '../../ui/values';
import { EndpointFields, endpointIn, EndpointStatus, SecretDialog } from './endpoint';

const t = words({
  add: ['Add endpoint', '엔드포인트 추가'],
  endpoint: ['Endpoint', '엔드포인트'],
  events: ['Events', '이벤트'],
  empty: [
    "No endpoints yet. Add one to send the shop's events to another system.",
    '엔드포인트가 없습니다. 추가하면 상점의 이벤트를 다른 시스템으로 보냅니다.',
  ],
});

export function WebhooksPage(): ReactNode {
  const pages = useList('/v1/admin/webhook-endpoints');
  const [secret, setSecret] = useState<string>();
  return (
    <Page
      title={titles.webhooks}
      actions={
        <Action
          label={t.add}
          icon={Plus}
          tone="primary"
          run={(entries) =>
            api
              .POST('/v1/admin/webhook-endpoints', { body: endpointIn(entries) })
              .then(({ data }) => setSecret(data!.secret))
          }
        >
          <EndpointFields />
        </Action>
      }
    >
      {secret && <SecretDialog secret={secret} onClose={() => setSecret(undefined)} />}
      <Card>
        <PagedTable
          pages={pages}
          empty={t.empty}
          columns={[
            {
              head: t.endpoint,
              kind: 'main',
              cell: ({ id, url, description }) => (
                <Stacked under={description}>
                  <Link href={`/webhooks/${id}`}>{url}</Link>
                </Stacked>
              ),
            },
            {
              head: t.events,
              minor: true,
              cell: ({ eventTypes: [first, ...others] }) => (
                <code>
                  {first} {others.length > 0 && <span className="muted">+{others.length}</span>}
                </code>
              ),
            },
            { head: terms.status, cell: (endpoint) => <EndpointStatus endpoint={endpoint} /> },
            { head: terms.created, minor: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
          ]}
        />
      </Card>
    </Page>
  );
}
