#!/usr/bin/env node
import { Command } from 'commander';
import { auditCommand } from './commands/audit.js';
import { demoCommand } from './commands/demo.js';
import { failuresCommand } from './commands/failures.js';
import { ordersCommand } from './commands/orders.js';
import { pipelineCommand } from './commands/pipeline.js';
import { productsCommand } from './commands/products.js';
import { serveCommand } from './commands/serve.js';
import { shipmentsCommand } from './commands/shipments.js';
import { stackCommand } from './commands/stack.js';
import { staffCommand } from './commands/staff.js';
import { startCommand } from './commands/start.js';
import { tokenCommand } from './commands/token.js';
import { explain } from './explain.js';

// Commands import the server only when they run, so that `--help` is quick.
const program = new Command('openrun')
  .description('An order backend for shops whose traffic comes in rushes.')
  .addCommand(startCommand)
  .addCommand(demoCommand)
  .addCommand(stackCommand)
  .addCommand(serveCommand)
  .addCommand(auditCommand)
  .addCommand(pipelineCommand)
  .addCommand(failuresCommand)
  .addCommand(productsCommand)
  .addCommand(ordersCommand)
  .addCommand(shipmentsCommand)
  .addCommand(staffCommand)
  .addCommand(tokenCommand);

try {
  await program.parseAsync();
} catch (error) {
  console.error(explain(error));
  process.exit(1);
}
