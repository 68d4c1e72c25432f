// Prints every order event of a shop, from the oldest that Kafka keeps. It uses none of Openrun's code.
import kafkajs from 'kafkajs';

const { KAFKA_BROKERS, KAFKA_PREFIX = 'openrun', GROUP_ID = 'read-events-example' } = process.env;
if (!KAFKA_BROKERS) throw new Error('Set KAFKA_BROKERS to host:port.');

const kafka = new kafkajs.Kafka({ brokers: KAFKA_BROKERS.split(','), logLevel: kafkajs.logLevel.ERROR });
const consumer = kafka.consumer({ groupId: GROUP_ID });
await consumer.connect();
await consumer.subscribe({ topic: `${KAFKA_PREFIX}.orders`, fromBeginning: true });
process.once('SIGINT', () => void consumer.disconnect());

// An event can come twice. A real consumer keeps these ids in the transaction that does its work.
const seen = new Set();

await consumer.run({
  async eachMessage({ message: { headers, value } }) {
    const id = String(headers.ce_id);
    if (seen.has(id)) return;
    seen.add(id);

    const { orderId } = JSON.parse(String(value));
    console.log(String(headers.ce_time), String(headers.ce_type), orderId);
  },
});
