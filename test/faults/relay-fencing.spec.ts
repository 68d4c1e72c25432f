import { jest } from '@jest/globals';
import { Database } from '@openrun/database';
import { Outbox, Transport } from '@openrun/messaging';
import { eventually } from '../support/eventually.js';
import { expectCount, expectEffects, gate, notes, Rig } from '../support/rig.js';
import { TcpProxy } from '../support/tcp-proxy.js';

/** Makes the relay's sends hang before they reach the transport. */
function stallSend(rig: Rig) {
  const [entered, released] = [gate(), gate()];
  const transport = rig.get(Transport);
  const send = transport.send.bind(transport);
  transport.send = async (messages) => {
    entered.open();
    await released.opened;
    return send(messages);
  };
  return { entered: entered.opened, release: released.open };
}

test('a relay that lost its lanes during a send cannot settle, and its late send changes nothing', async () => {
  const stale = await Rig.prepare({ RELAY_LEASE_MS: 2000 });
  const proxy = await TcpProxy.start(Number(new URL(stale.database.url).port || 3306));
  await stale.start({ DATABASE_URL: proxy.through(stale.database.url) });
  const staleSend = stallSend(stale);
  await stale.publish(notes('fenced', 5));
  await staleSend.entered;

  const successor = await stale.addPeer();
  const successorSend = stallSend(successor);
  proxy.down();
  await successorSend.entered;

  const execute = jest.spyOn(stale.get(Database), 'execute');
  proxy.up();
  staleSend.release();
  await eventually(async () => {
    const settling = execute.mock.calls.findLastIndex(([statement]) => statement.startsWith('DELETE outbox'));
    await execute.mock.results[settling].value;
  });
  const { pending: unsettled } = await stale.get(Outbox).backlog();
  successorSend.release();

  await expectCount(stale, 'outbox', 0);
  await expectEffects(stale, 'fenced', 5);
  await stale.close();
  await proxy.close();
  expect(unsettled).toBe(5);
});
