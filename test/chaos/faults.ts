import { setTimeout as sleep } from 'node:timers/promises';
import { endsTheTrip, type TcpProxy } from '../support/tcp-proxy.js';
import { Random } from './random.js';
import type { Site } from './site.js';

interface Fault {
  name: string;
  /** Faults on one target take turns. Those on different targets overlap. */
  target: 'instance' | 'MySQL' | 'Kafka' | 'network';
  /** Its share of a long run. */
  weight: number;
  /** Resolves once the damage is undone. */
  strike: (site: Site, random: Random) => Promise<unknown>;
}

const PAUSE_MS = 2000;

export const FAULTS: Fault[] = [
  {
    name: 'kill an instance',
    target: 'instance',
    weight: 3,
    async strike({ slots }, random) {
      const slot = random.pick(slots);
      await slot.end('kill');
      await slot.fill();
    },
  },
  {
    name: 'stop an instance',
    target: 'instance',
    weight: 1,
    async strike({ slots }, random) {
      const slot = random.pick(slots);
      await slot.end('stop');
      await slot.fill();
    },
  },
  {
    name: 'freeze an instance',
    target: 'instance',
    weight: 3,
    strike: ({ slots }, random) => freeze(random.pick(slots).instance, random.pick([500, 2000, 6000])),
  },
  {
    name: 'kill MySQL',
    target: 'MySQL',
    weight: 1,
    strike: ({ mysql }) => mysql.kill().then(() => mysql.start()),
  },
  {
    name: 'freeze MySQL',
    target: 'MySQL',
    weight: 1,
    strike: ({ mysql }, random) => freeze(mysql, random.pick([500, 2000, 6000])),
  },
  {
    name: 'kill Kafka',
    target: 'Kafka',
    weight: 1,
    strike: ({ kafka }) => kafka.kill().then(() => kafka.start()),
  },
  {
    name: 'freeze Kafka',
    target: 'Kafka',
    weight: 2,
    strike: ({ kafka }, random) => freeze(kafka, random.pick([1000, 5000, 13_000])),
  },
  {
    name: 'cut MySQL connections',
    target: 'network',
    weight: 3,
    strike: async ({ toMysql }) => toMysql.cut(),
  },
  {
    name: 'cut Kafka connections',
    target: 'network',
    weight: 2,
    strike: async ({ toKafka }) => toKafka.cut(),
  },
  {
    name: "cut clients' connections",
    target: 'network',
    weight: 2,
    strike: async ({ slots }, random) => random.pick(slots).reconnect(),
  },
  {
    name: 'lose answers to COMMIT',
    target: 'network',
    weight: 4,
    strike: ({ toMysql }) => loseAnswers(toMysql, /COMMIT$/, 10, endsTheTrip),
  },
  {
    name: "lose Kafka's acknowledgements",
    target: 'network',
    weight: 2,
    strike: ({ toKafka }) => loseAnswers(toKafka, /ce_specversion/, 2),
  },
];

async function freeze(process: { freeze(): unknown; thaw(): unknown }, ms: number) {
  process.freeze();
  await sleep(ms);
  process.thaw();
}

/** Lets the next requests that match `marker` reach the server, and cuts each connection in place of the answer. */
function loseAnswers(proxy: TcpProxy, marker: RegExp, count: number, isWhole?: (answer: Buffer) => boolean) {
  return new Promise<void>((resolve, reject) => {
    setTimeout(() => reject(new Error(`Too few requests with ${marker} in two minutes.`)), 120_000);
    proxy.onRequest = (chunk, link) => {
      if (!marker.test(chunk.toString('latin1'))) return;
      void link.loseAnswer(isWhole);
      if (--count > 0) return;
      proxy.onRequest = undefined;
      resolve();
    };
  });
}

/** Strikes with every kind once, then by weight until there has been `enough`. Resolves with all damage undone. */
export async function strikeUntil(
  site: Site,
  seed: string,
  enough: () => boolean,
  onStrike: (name: string) => void,
) {
  const random = new Random(`${seed} faults`);
  const byWeight = FAULTS.flatMap((fault) => Array<Fault>(fault.weight).fill(fault));
  const underWay = new Map<Fault['target'], Promise<unknown>>();
  const deck = random.shuffled(FAULTS);

  for (let number = 0; number < FAULTS.length || !enough(); number += 1) {
    if (deck.length === 0) deck.push(...random.shuffled(byWeight));
    const { name, target, strike } = deck.shift()!;
    await Promise.all([sleep(PAUSE_MS), underWay.get(target)]);
    onStrike(name);
    const undone = strike(site, new Random(`${seed} fault ${number}`));
    // A failure surfaces where it is awaited.
    undone.catch(() => undefined);
    underWay.set(target, undone);
  }
  await Promise.all(underWay.values());
}
