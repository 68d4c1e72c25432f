import type { INestApplicationContext } from '@nestjs/common';
import { Product, Products } from '@openrun/catalog';
import { Database } from '@openrun/database';
import { Problem } from '@openrun/http';
import { Accounts } from '@openrun/identity';
import type { ShopSecrets } from './shop-secrets.js';

const DEMO_PRODUCTS = [
  { sku: 'DEMO-TEE', name: 'Cotton T-shirt', price: 19_000, stock: 1000 },
  { sku: 'DEMO-TOTE', name: 'Canvas tote bag', price: 15_000, stock: 500 },
  { sku: 'DEMO-MUG', name: 'Stoneware mug', price: 6000, stock: 300 },
  { sku: 'DEMO-SNEAKER', name: 'Limited-edition sneaker', price: 129_000, stock: 100, maxPerCustomer: 1 },
];

/** Adds the staff account unless it exists, and the demo products unless the shop has products. */
export async function seedShop(app: INestApplicationContext, secrets: ShopSecrets): Promise<void> {
  try {
    await app.get(Accounts).createStaff({ email: secrets.staffEmail, password: secrets.staffPassword });
  } catch (error) {
    if (!(error instanceof Problem && error.code === 'email_taken')) throw error;
  }

  const [anyProduct] = await app.get(Database).select(Product, 'LIMIT 1');
  if (anyProduct) return;
  for (const product of DEMO_PRODUCTS) await app.get(Products).create(product, 'demo');
}
