import { money } from '@openrun/http';
import {
  codeCell,
  countCell,
  flagCell,
  importOptionsSchema,
  importReportSchema,
  textCell,
  type Currency,
  type Layout,
  type WallClock,
} from '@openrun/spreadsheets';
import { z } from 'zod';
import { editable, MAX_PER_CUSTOMER, MAX_STOCK } from '../catalog.schemas.js';

const MAX_ROWS = 200_000;

/** What is undefined is left as it is. */
export interface ProductRow {
  sku: string;
  name?: string;
  price?: number;
  stock?: number;
  maxPerCustomer?: number | null;
  saleStartsAt?: Date | null;
  saleEndsAt?: Date | null;
  archived?: boolean;
  /** The product's last ledger line when the file was exported. */
  stockVersion?: number;
}

export type NumberedRow = ProductRow & { line: number };

export function productLayout(currency: Currency, clock: WallClock): Layout<ProductRow> {
  const prices = ['price', 'unit price', '가격', '판매가', '판매가격', '단가'];
  return {
    maxRows: MAX_ROWS,
    columns: {
      sku: {
        aliases: ['product code', 'item code', '상품코드', '품목코드', '품번'],
        cell: codeCell.pipe(editable.shape.sku),
        required: true,
      },
      name: {
        aliases: ['product name', 'title', '상품명', '제품명', '품명', '이름'],
        cell: textCell.pipe(editable.shape.name),
      },
      price: {
        aliases: prices.flatMap((header) => ['', ...currency.marks].map((mark) => header + mark)),
        cell: currency.cell(money.maxValue!),
        isAmount: true,
      },
      stock: {
        aliases: ['quantity', 'qty', 'inventory', '재고', '재고수량', '수량'],
        cell: countCell(0, MAX_STOCK),
      },
      maxPerCustomer: {
        aliases: ['purchase limit', '구매제한', '최대구매수량'],
        cell: countCell(1, MAX_PER_CUSTOMER),
        blank: null,
      },
      saleStartsAt: {
        aliases: ['sale start', '판매시작', '판매시작일', '판매시작일시'],
        cell: clock.cell('start'),
        blank: null,
      },
      saleEndsAt: {
        aliases: ['sale end', '판매종료', '판매종료일', '판매종료일시'],
        cell: clock.cell('end'),
        blank: null,
      },
      archived: { aliases: ['보관'], cell: flagCell, blank: undefined },
      stockVersion: { aliases: [], cell: countCell(0, Number.MAX_SAFE_INTEGER), blank: undefined },
    },
  };
}

export const productImportQuery = importOptionsSchema.extend({
  overwriteStock: z
    .stringbool()
    .optional()
    .describe("Set each stock to the file's figure, even if units were sold since the file was written."),
});
export type ProductImportQuery = z.output<typeof productImportQuery>;

export const productImportSchema = importReportSchema
  .extend({
    currency: z.string().describe('The currency in which the prices were read.'),
    created: z.int(),
    updated: z.int(),
    unchanged: z.int(),
    stockKept: z
      .int()
      .describe("Products whose stock was left alone, as the file's figure might undo sales."),
  })
  .meta({ id: 'ProductImport' });
export type ProductImportReport = z.output<typeof productImportSchema>;
