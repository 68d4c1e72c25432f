import { Controller, Post, Query } from '@nestjs/common';
import { Caller, FileBody, Route } from '@openrun/http';
import { IMPORT_REFUSALS, MAX_FILE_BYTES } from '@openrun/spreadsheets';
import { ImportTracking } from './import-tracking.js';
import {
  trackingImportQuery,
  trackingImportSchema,
  type TrackingImportQuery,
  type TrackingImportReport,
} from './tracking-file.js';

@Controller('v1/admin/shipments')
export class TrackingFilesController {
  constructor(private readonly importing: ImportTracking) {}

  @Post('import')
  @Route('Ship orders from a file of tracking numbers: all of them or none; repeatable', {
    takesFile: 'CSV or xlsx with the columns orderId, carrier and trackingNumber.',
    bodyLimit: MAX_FILE_BYTES,
    returns: trackingImportSchema,
    refusals: IMPORT_REFUSALS,
  })
  import(
    @FileBody() file: Buffer,
    @Query({ schema: trackingImportQuery }) options: TrackingImportQuery,
    @Caller() by: Caller,
  ): Promise<TrackingImportReport> {
    return this.importing.import(file, by, options);
  }
}
