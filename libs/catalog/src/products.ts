import { Injectable } from '@nestjs/common';
import { newId, Transactions, type Transaction } from '@openrun/database';
import { IdempotencyKeys, invalidRequest, notFound, Problem, type IdempotentRequest } from '@openrun/http';
import { ProductEdited } from './catalog.events.js';
import type { Adjustment, NewProduct, ProductChanges } from './catalog.schemas.js';
import { Product } from './product.entity.js';
import { Shelf } from './shelf.js';

/** Changes to the catalog. */
@Injectable()
export class Products {
  constructor(private readonly transactions: Transactions) {}

  create(fields: NewProduct, staffId: string): Promise<Product> {
    return this.transactions.run(async (tx) => {
      const product = draftProduct(fields);
      await assertValid(tx, product);
      await tx.insert(Product, [product]);

      const shelf = new Shelf(tx, new Map([[product.id, product]]));
      shelf.move(product.id, fields.stock, { kind: 'initial', reference: staffId });
      await shelf.save();
      tx.publish(ProductEdited, { productId: product.id });
      return product;
    });
  }

  update(productId: string, changes: ProductChanges): Promise<Product> {
    return this.transactions.run(async (tx) => {
      const stored = (await tx.lock(Product, [productId])).get(productId);
      if (!stored) throw notFound('product');
      const product: Product = Object.assign(stored, changes);
      await assertValid(tx, product);
      const written = changes.name === undefined ? changes : { ...changes, namedAt: new Date() };
      if (Object.keys(written).length > 0) await tx.manager.update(Product, productId, written);
      tx.publish(ProductEdited, { productId });
      return product;
    });
  }

  adjustStock(
    productId: string,
    { delta, reason }: Adjustment,
    staffId: string,
    request: IdempotentRequest,
  ): Promise<Product> {
    return this.transactions.run(async (tx) => {
      const shelf = await Shelf.lock(tx, [productId]);
      const product = shelf.products.get(productId);
      if (!product) throw notFound('product');

      await IdempotencyKeys.once(tx, request, async () => {
        if (product.stock + delta < 0) {
          throw new Problem(
            409,
            'out_of_stock',
            `Only ${product.stock} are in stock, so ${-delta} cannot be taken away.`,
          );
        }
        shelf.move(productId, delta, { kind: 'adjustment', reference: staffId, note: reason });
        await shelf.save();
        tx.publish(ProductEdited, { productId });
        return productId;
      });
      return product;
    });
  }
}

/** It starts empty, as stock arrives only through the ledger. */
export function draftProduct({
  sku,
  name,
  price,
  maxPerCustomer,
  saleStartsAt,
  saleEndsAt,
}: NewProduct): Product {
  return {
    id: newId(),
    sku,
    name,
    price,
    stock: 0,
    maxPerCustomer: maxPerCustomer ?? null,
    saleStartsAt: saleStartsAt ?? null,
    saleEndsAt: saleEndsAt ?? null,
    archived: false,
    createdAt: new Date(),
    namedAt: new Date(),
  };
}

async function assertValid(tx: Transaction, { id, sku, saleStartsAt, saleEndsAt }: Product): Promise<void> {
  if (saleStartsAt && saleEndsAt && saleEndsAt <= saleStartsAt) {
    throw invalidRequest({ field: 'saleEndsAt', message: 'must be after saleStartsAt' });
  }
  const holder = await tx.manager.findOneBy(Product, { sku });
  if (holder && holder.id !== id) {
    throw new Problem(409, 'sku_taken', 'Another product has this sku.', { productId: holder.id });
  }
}
