import { Command } from 'commander';

export const startCommand = new Command('start')
  .description('Run a local shop with its own MySQL and Kafka, sandbox payments and demo products')
  .action(async () => {
    const { runOnStack } = await import('../local/run-on-stack.js');
    const { openShop } = await import('../local/open-shop.js');
    await runOnStack((stack, progress) => progress('Starting Openrun', () => openShop(stack)));
  });
