import { Injectable } from '@nestjs/common';
import { Product } from '@openrun/catalog';
import { Database } from '@openrun/database';
import { LOCALES, type Locale } from '@openrun/identity';
import { Orders, type OrderWithLines, type Units } from '@openrun/orders';
import { ShopSettings } from '@openrun/settings';
import { BulkNotice } from '../bulk/bulk-notice.entity.js';
import type { Notice } from '../notice.entities.js';
import { Formats } from './formats.js';
import { KIND_OF_TYPE } from './kinds.js';
import { fill, type Template, type Variables } from './notice-kind.js';

export interface Wording extends Template {
  variables: Variables;
}

export interface Renderer {
  render: (notice: Notice, locale: Locale) => Wording;
  bulks: Map<string, BulkNotice>;
}

@Injectable()
export class RenderNotices {
  private readonly formats: Map<Locale, Formats>;

  constructor(
    private readonly database: Database,
    private readonly orders: Orders,
    { SHOP_TIME_ZONE }: ShopSettings,
  ) {
    this.formats = new Map(LOCALES.map((locale) => [locale, new Formats(locale, SHOP_TIME_ZONE)]));
  }

  /** Loads all that the notices mention, in at most four statements. */
  async load(notices: Notice[]): Promise<Renderer> {
    const idsOf = (pick: (notice: Notice) => unknown): string[] =>
      notices.map(pick).filter((id) => typeof id === 'string');
    const orders = await this.orders.find(
      this.database,
      idsOf(({ orderId }) => orderId),
    );
    const products = byId(
      await this.database.find(
        Product,
        idsOf(({ facts }) => facts.productId),
      ),
    );
    const bulks = byId(
      await this.database.find(
        BulkNotice,
        idsOf(({ bulkId }) => bulkId),
      ),
    );

    const render = ({ type, orderId, bulkId, facts }: Notice, locale: Locale): Wording => {
      const kind = KIND_OF_TYPE.get(type)!;
      const formats = this.formats.get(locale)!;
      const order = orders.get(orderId!);
      const product = products.get(facts.productId as string);
      const bulk = bulks.get(bulkId!);
      const variables = {
        ...(order && {
          orderId: order.id,
          items: formats.items(namesOf(order, facts.items as Units[] | undefined)),
        }),
        ...(product && { product: product.name }),
        ...(bulk && { title: bulk.title, text: bulk.text }),
        ...kind.variables?.(facts, formats),
      };
      const { title, body } = kind[locale];
      return { title: fill(title, variables), body: fill(body, variables), variables };
    };
    return { render, bulks };
  }
}

/** The products that the notice is about: those that it lists, or else the whole order. */
function namesOf({ lines }: OrderWithLines, items: Units[] | undefined): string[] {
  const listed = items && new Set(items.map(({ productId }) => productId));
  return lines.filter(({ productId }) => listed?.has(productId) ?? true).map(({ name }) => name);
}

function byId<Row extends { id: string }>(rows: Row[]): Map<string, Row> {
  return new Map(rows.map((row) => [row.id, row]));
}
