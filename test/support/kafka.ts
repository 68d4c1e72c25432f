import kafkajs, { type Admin } from 'kafkajs';

/** Looks at, or arranges, a cluster as its operator would. */
export async function withAdmin<T>(brokers: string, work: (admin: Admin) => Promise<T>) {
  const admin = new kafkajs.Kafka({
    brokers: brokers.split(','),
    logLevel: kafkajs.logLevel.NOTHING,
  }).admin();
  await admin.connect();
  return work(admin).finally(() => admin.disconnect());
}

export const TOPIC = kafkajs.ConfigResourceTypes.TOPIC;

export function describeTopic(brokers: string, name: string) {
  return withAdmin(brokers, async (admin) => {
    const { topics } = await admin.fetchTopicMetadata({ topics: [name] });
    const { resources } = await admin.describeConfigs({
      includeSynonyms: false,
      resources: [{ type: TOPIC, name }],
    });
    const config = resources[0].configEntries.map(({ configName, configValue }) => [configName, configValue]);
    return { partitions: topics[0].partitions, config: Object.fromEntries(config) };
  });
}
