/**
 * Ask before `withShop`. Given a database alone, that assumes the direct transport, and a shop on Kafka would
 * then seem to have no lag.
 */
export function transportIsKnown(): boolean {
  const { DATABASE_URL, KAFKA_BROKERS, EVENT_TRANSPORT } = process.env;
  return !DATABASE_URL || Boolean(KAFKA_BROKERS || EVENT_TRANSPORT);
}

export const NAME_THE_TRANSPORT = "Set the shop's KAFKA_BROKERS, or EVENT_TRANSPORT=direct.";
