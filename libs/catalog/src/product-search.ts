import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { BoundedQueue } from '@openrun/database';
import { notFound, toPage, type Page, type PageQuery } from '@openrun/http';
import { Repository, type SelectQueryBuilder } from 'typeorm';
import { toMovementView, type MovementView, type ProductQuery, type ProductView } from './catalog.schemas.js';
import { NameIndex } from './name-index.js';
import { Product } from './product.entity.js';
import { Ratings } from './ratings.js';
import { StockMovement } from './stock-movement.entity.js';

const SEARCHES_AT_ONCE = 2;
const SEARCHES_WAITING = 200;

/** Exact reads of the catalog, newest first. */
@Injectable()
export class ProductSearch {
  /** A search may read every name, and anyone may search. Unchecked, searches could take all of the buyers' pool. */
  private readonly searches = new BoundedQueue({
    atOnce: SEARCHES_AT_ONCE,
    maxWaiting: SEARCHES_WAITING,
    whenFull: 'Too many searches are waiting.',
  });

  constructor(
    @InjectRepository(Product) private readonly products: Repository<Product>,
    @InjectRepository(StockMovement) private readonly movements: Repository<StockMovement>,
    private readonly ratings: Ratings,
    private readonly names: NameIndex,
  ) {}

  async get(id: string): Promise<ProductView> {
    const product = await this.products.findOneBy({ id });
    if (!product) throw notFound('product');
    return this.ratings.presentOne(product);
  }

  async list({ q, archived, cursor, limit }: ProductQuery): Promise<Page<ProductView>> {
    const query = this.products
      .createQueryBuilder('product')
      .orderBy('product.id', 'DESC')
      .limit(limit + 1);
    if (archived !== undefined) query.andWhere('product.archived = :archived', { archived });
    if (cursor) query.andWhere('product.id < :before', { before: cursor[0] });
    const found = await (q ? this.searches.run(() => this.search(query, q)) : query.getMany());
    return toPage(await this.ratings.present(found), limit, ({ id }) => [id]);
  }

  async ledger(productId: string, { cursor, limit }: PageQuery): Promise<Page<MovementView>> {
    await this.get(productId);
    const query = this.movements
      .createQueryBuilder('movement')
      .where({ productId })
      .orderBy('movement.id', 'DESC')
      .limit(limit + 1);
    if (cursor) query.andWhere('movement.id < CAST(:before AS SIGNED)', { before: cursor[0] });
    return toPage((await query.getMany()).map(toMovementView), limit, ({ id }) => [id]);
  }

  private async search(query: SelectQueryBuilder<Product>, q: string): Promise<Product[]> {
    const words = q.split(/\s+/);
    const candidates = await this.names.candidates(q, words);
    if (candidates?.length === 0) return [];
    if (candidates) query.andWhere('product.id IN (:...candidates)', { candidates });

    const patterns = words.map((word) => `%${word.replace(/[%_\\]/g, '\\$&')}%`);
    const holds = patterns.map((_, index) => `product.name COLLATE utf8mb4_unicode_ci LIKE :${index}`);
    return query.andWhere(`(product.sku = :q OR ${holds.join(' AND ')})`, { q, ...patterns }).getMany();
  }
}
