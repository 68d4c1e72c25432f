import { Controller, Get, Post, Query, type StreamableFile } from '@nestjs/common';
import { Caller, FileBody, Route } from '@openrun/http';
import { csvDownload, IMPORT_REFUSALS, MAX_FILE_BYTES } from '@openrun/spreadsheets';
import { ExportProducts } from './export-products.js';
import { ImportProducts } from './import-products.js';
import {
  productImportQuery,
  productImportSchema,
  type ProductImportQuery,
  type ProductImportReport,
} from './product-file.js';

@Controller('v1/admin/products')
export class ProductFilesController {
  constructor(
    private readonly importing: ImportProducts,
    private readonly exporting: ExportProducts,
  ) {}

  @Post('import')
  @Route('Add or update products from a file, by sku: all of them or none', {
    takesFile: 'CSV or xlsx with the columns sku, name, price and stock.',
    bodyLimit: MAX_FILE_BYTES,
    returns: productImportSchema,
    refusals: IMPORT_REFUSALS,
  })
  import(
    @FileBody() file: Buffer,
    @Query({ schema: productImportQuery }) options: ProductImportQuery,
    @Caller() staff: Caller,
  ): Promise<ProductImportReport> {
    return this.importing.import(file, staff.id, options);
  }

  @Get('export')
  @Route('Download the catalog as CSV that can be edited and imported again', { produces: 'text/csv' })
  export(): StreamableFile {
    const { header, rows } = this.exporting.export();
    return csvDownload('products.csv', header, rows);
  }
}
