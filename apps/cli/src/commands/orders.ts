import { Command } from 'commander';
import { parseAsQuery } from '../parse-options.js';
import { exportCommand } from '../files/run-export.js';

const exportOrders = exportCommand(
  'Write the orders that match as CSV, newest first',
  async (app, options) => {
    const { ExportOrders, orderExportQuery } = await import('@openrun/orders');
    return app.get(ExportOrders).export(parseAsQuery(orderExportQuery, options));
  },
)
  .option('--status <status>', 'pending_payment, paid, shipped, delivered, cancelled or expired')
  .option('--customer-id <id>', "one customer's orders")
  .option('--product-id <id>', 'orders that hold this product')
  .option('--from <time>', 'placed at or after, such as 2027-03-01T00:00:00+09:00')
  .option('--to <time>', 'placed before')
  .option('--rows <kind>', '"orders" (the default), or "items" for a row for each item');

export const ordersCommand = new Command('orders').description('Export orders').addCommand(exportOrders);
