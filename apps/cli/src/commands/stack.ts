import { Command } from 'commander';

export const stackCommand = new Command('stack')
  .description('Run only the private MySQL and Kafka, and write their addresses to stack.env in DATA_DIR')
  .action(async () => {
    const { runOnStack } = await import('../local/run-on-stack.js');
    await runOnStack(async (stack) => ({
      welcome: `The stack is ready. Its settings are in ${await stack.publish()}. Ctrl-C stops it.`,
    }));
  });
