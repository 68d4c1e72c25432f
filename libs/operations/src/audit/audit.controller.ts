import { Controller, Get } from '@nestjs/common';
import { Route } from '@openrun/http';
import { Audit } from './audit.js';
import { auditSchema, type AuditReport } from './audit.schemas.js';

@Controller('v1/admin/audit')
export class AuditController {
  constructor(private readonly audit: Audit) {}

  @Get()
  @Route('Check that stock, money and stats balance', { returns: auditSchema })
  run(): Promise<AuditReport> {
    return this.audit.run();
  }
}
