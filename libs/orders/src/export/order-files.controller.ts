import { Controller, Get, Query, type StreamableFile } from '@nestjs/common';
import { Route } from '@openrun/http';
import { csvDownload } from '@openrun/spreadsheets';
import { ExportOrders, orderExportQuery, type OrderExportQuery } from './export-orders.js';

@Controller('v1/admin/orders')
export class OrderFilesController {
  constructor(private readonly exporting: ExportOrders) {}

  @Get('export')
  @Route('Download the orders that match, as CSV, newest first', { produces: 'text/csv' })
  export(@Query({ schema: orderExportQuery }) query: OrderExportQuery): StreamableFile {
    const { header, rows } = this.exporting.export(query);
    return csvDownload('orders.csv', header, rows);
  }
}
