import { openStream, type ServerEvent } from '../support/event-stream.js';
import { eventually, type Shop } from '../support/index.js';
import { round, withPeakMemory, type Bench } from './bench.js';
import {
  atRate,
  many,
  must,
  nextToken,
  percentiles,
  placeOne,
  post,
  withConnections,
  type Send,
} from './load.js';

const STREAMS = 2000;
const MESSAGES_PER_SECOND = 200;

/** Staff answer on one instance, and 2,000 customers listen on another, each in their own room. */
export default function chat(bench: Bench) {
  return bench.withShop({}, (shop) => withConnections(shop, (send) => measure(bench, shop, send)));
}

async function measure(bench: Bench, shop: Shop, send: Send) {
  const product = await shop.addProduct({ stock: STREAMS });
  const rooms = await many(STREAMS, async () => {
    const token = nextToken();
    const { id } = await must(send(placeOne(product, token)));
    return { token, path: `/v1/chat/rooms/${id}` };
  });
  await shop.idle(300_000);
  const listening = await shop.addInstance({}, { roles: 'api' });

  // A message's text is the time at which it was sent, so its delay includes the request and the commit.
  let delays: number[] = [];
  const onEvent = ({ data }: ServerEvent) => delays.push(performance.now() - Number(data.text));
  const streams = await many(STREAMS, (n) =>
    openStream({ url: listening.url, token: rooms[n]!.token }, `${rooms[n]!.path}/stream`, { onEvent }),
  );

  const staffToken = shop.staff.token!;
  async function answerFor(seconds: number) {
    delays = [];
    await atRate({ rate: MESSAGES_PER_SECOND, seconds }, (n) =>
      must(
        send(post(`${rooms[n % STREAMS]!.path}/messages`, staffToken, { text: String(performance.now()) })),
      ),
    );
    const expected = Math.ceil(MESSAGES_PER_SECOND * seconds);
    await eventually(() => {
      if (delays.length !== expected) throw new Error(`${delays.length} of ${expected} messages arrived.`);
    });
    return percentiles(delays);
  }

  await answerFor(3);
  const { p50, p99, memoryMb } = await withPeakMemory(listening, () => answerFor(bench.seconds));
  if (streams.some(({ closed }) => closed)) throw new Error('The server closed a stream.');
  for (const stream of streams) stream.close();
  await bench.report({
    name: 'Chat delivery across instances, 2,000 streams, p99',
    value: p99,
    unit: 'ms',
    p50,
    memoryMb,
    note: `${round(MESSAGES_PER_SECOND)} messages/s`,
    ceiling: 200,
  });
}
