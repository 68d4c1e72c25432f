import type { Invariant } from '@openrun/database';

export const webhookInvariants: Invariant[] = [
  {
    name: 'webhook_jobs',
    rule: 'Every pending webhook delivery has a job that has not ended.',
    violations: `
      SELECT d.id AS deliveryId, j.state
      FROM webhook_deliveries d LEFT JOIN jobs j ON j.id = d.job_id
      WHERE d.status = 'pending' AND (j.id IS NULL OR j.state IN ('SENT', 'DISCARDED'))`,
  },
  {
    name: 'webhook_once',
    rule: 'An event has at most one delivery to an endpoint.',
    violations: `
      SELECT endpoint_id AS endpointId, event_id AS eventId, COUNT(*) AS deliveries
      FROM webhook_deliveries GROUP BY endpoint_id, event_id HAVING COUNT(*) > 1`,
  },
];
