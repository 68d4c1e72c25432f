import { unless, type Person } from './shop-client.js';

/** The most popular first. Every run shares these, so that the catalog does not fill with copies. */
const RANGE = [
  { sku: 'DEMO-TEE', name: 'Cotton T-shirt', price: 19_000 },
  { sku: 'DEMO-SOCKS', name: 'Merino running socks', price: 12_000 },
  { sku: 'DEMO-TOTE', name: 'Canvas tote bag', price: 15_000 },
  { sku: 'DEMO-CAP', name: 'Five-panel cap', price: 29_000 },
  { sku: 'DEMO-HOODIE', name: 'Heavyweight hoodie', price: 69_000 },
  { sku: 'DEMO-MUG', name: 'Stoneware mug', price: 6000 },
  { sku: 'DEMO-BOTTLE', name: 'Insulated bottle', price: 24_000 },
  { sku: 'DEMO-JACKET', name: 'Packable rain jacket', price: 98_000 },
];

const COLOURWAYS = ['Midnight', 'Ember', 'Glacier', 'Moss', 'Dune', 'Cobalt', 'Plum', 'Chalk'];

export interface Product {
  id: string;
  sku: string;
  name: string;
  stock: number;
  onSale: boolean;
}

export interface Offer {
  /** What everyone comes for: a pair for one customer in four. */
  drop: Product;
  /** A coupon for one customer in twenty. */
  campaign: { id: string; quantity: number };
  range: Product[];
}

export async function stockShop(staff: Person, run: string, customers: number): Promise<Offer> {
  const range = await Promise.all(RANGE.map((product) => keepInStock(staff, product, customers)));
  const colourway = COLOURWAYS[Number.parseInt(run, 16) % COLOURWAYS.length]!;
  const drop = await staff.post<Product>('/v1/admin/products', {
    sku: `DEMO-DROP-${run.toUpperCase()}`,
    name: `Trail Runner, ${colourway} edition`,
    price: 139_000,
    stock: Math.floor(customers / 4),
    maxPerCustomer: 1,
  });
  const campaign = await staff.post<Offer['campaign']>('/v1/admin/coupon-campaigns', {
    name: `${colourway} launch: 20% off`,
    quantity: Math.floor(customers / 20),
    discount: { type: 'percent', percent: 20, maxAmount: 25_000 },
  });
  return { drop, campaign, range: range.flat() };
}

/** Empty if staff have taken the product off sale. */
async function keepInStock(staff: Person, wanted: (typeof RANGE)[number], stock: number): Promise<Product[]> {
  await unless(['sku_taken'], staff.post('/v1/admin/products', { ...wanted, stock }));
  const { items } = await staff.get<{ items: Product[] }>(`/v1/admin/products?q=${wanted.sku}`);
  const product = items.find(({ sku, onSale }) => sku === wanted.sku && onSale);
  if (!product) return [];

  if (product.stock < stock) {
    const delivery = { delta: stock - product.stock, reason: 'Restocked for the demo' };
    await staff.post(`/v1/admin/products/${product.id}/stock-adjustments`, delivery);
  }
  return [product];
}
