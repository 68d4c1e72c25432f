import { Problem } from '@openrun/http';
import { z } from 'zod';

const MAX_LISTED = 10_000;

const findingSchema = z
  .object({ line: z.int(), field: z.string(), message: z.string() })
  .meta({ id: 'RowFinding' });

export type Finding = z.output<typeof findingSchema>;

/** What every import reports, beside its own counts. */
export const importReportSchema = z.object({
  dryRun: z.boolean(),
  rows: z.int(),
  ignoredColumns: z.array(z.string()).describe('Headers that name no known column.'),
  warningCount: z.int(),
  warnings: z.array(findingSchema).describe(`What was not done as the file says. At most ${MAX_LISTED}.`),
});

export type ImportReport = z.output<typeof importReportSchema>;

export const IMPORT_REFUSALS = {
  413: ['body_too_large', 'file_too_large'],
  422: ['invalid_rows', 'wrong_encoding', 'unreadable_file'],
};

/** Remarks on a file's rows. All are counted, and a bounded number are kept. */
export class Findings {
  count = 0;
  private kept: Finding[] = [];

  add(line: number, field: string, message: string): void {
    if (++this.count <= MAX_LISTED) this.kept.push({ line, field, message });
  }

  copy(): Findings {
    return Object.assign(new Findings(), { count: this.count, kept: [...this.kept] });
  }

  list(): Finding[] {
    return this.kept.toSorted((a, b) => a.line - b.line);
  }

  refuseIfAny(): void {
    const { count: errorCount } = this;
    if (errorCount === 0) return;
    const detail = `The file has ${errorCount} ${errorCount === 1 ? 'error' : 'errors'}, so nothing was imported.`;
    throw new Problem(422, 'invalid_rows', detail, { errorCount, errors: this.list() });
  }
}
