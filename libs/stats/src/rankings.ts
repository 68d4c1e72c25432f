import { Injectable } from '@nestjs/common';
import { Product } from '@openrun/catalog';
import { Database } from '@openrun/database';
import { LRUCache } from 'lru-cache';
import { Calendar } from './calendar.js';
import { lastDays, LIFETIME } from './period.js';
import type { BestSellers, BestSellersQuery, MostLiked } from './stats.schemas.js';
import { StatsSettings } from './stats.settings.js';
import { byMeasure, StatsStore, type Score } from './stats.store.js';

type Board = BestSellersQuery['period'] | 'likes';
type Leaders = Awaited<ReturnType<StatsStore['leaders']>>;
type Entry = BestSellers['items'][number] & { score: number };

const DAYS = { day: 1, week: 7, month: 30 };

/** The units that customers still have on order, capped by those paid for, since an unpaid order costs nothing. */
const UNITS_SOLD: Score = {
  measures: ['unitsPaid', 'unitsOrdered', 'unitsCancelled', 'unitsReturned'],
  formula: 'LEAST(unitsPaid, unitsOrdered - unitsCancelled - unitsReturned)',
};

/** Twice the longest list, so that it stays full when some are archived. */
const CANDIDATES = 200;

/** There are five boards whatever is asked, and callers share a running query, so the public cannot load the database. */
@Injectable()
export class Rankings {
  private readonly leaders = new LRUCache<Board, Leaders>({
    max: 10,
    ttl: this.settings.RANKINGS_CACHE_MS,
    fetchMethod: (board) => this.rank(board),
  });
  /** Names, prices and archiving are as fresh as in the rest of the catalog. */
  private readonly entries = new LRUCache<Board, Entry[]>({
    max: 10,
    ttl: Math.min(1000, this.settings.RANKINGS_CACHE_MS),
    fetchMethod: async (board) => this.describe(await this.leadersOf(board)),
  });

  constructor(
    private readonly store: StatsStore,
    private readonly calendar: Calendar,
    private readonly database: Database,
    private readonly settings: StatsSettings,
  ) {}

  /** Without the units sold: times the price, they would be the shop's revenue. */
  async bestSellers({ period, limit }: BestSellersQuery): Promise<BestSellers> {
    const entries = (await this.entries.forceFetch(period)).slice(0, limit);
    return {
      items: entries.map(({ rank, productId, name, price }) => ({ rank, productId, name, price })),
      nextCursor: null,
    };
  }

  async mostLiked(limit: number): Promise<MostLiked> {
    const entries = (await this.entries.forceFetch('likes')).slice(0, limit);
    return { items: entries.map(({ score, ...entry }) => ({ ...entry, likes: score })), nextCursor: null };
  }

  /** Ranking reads every product that sold. While visitors keep coming, none of them waits for it. */
  private leadersOf(board: Board): Promise<Leaders> {
    const overdueMs = -this.leaders.getRemainingTTL(board);
    return this.leaders.forceFetch(board, { allowStale: overdueMs < 5 * this.settings.RANKINGS_CACHE_MS });
  }

  private rank(board: Board): Promise<Leaders> {
    const score = board === 'likes' ? byMeasure('likes') : UNITS_SOLD;
    const period =
      board === 'likes' || board === 'all' ? LIFETIME : lastDays(this.calendar, DAYS[board], Date.now());
    return this.store.leaders(score, period, { limit: CANDIDATES, withArchived: false });
  }

  private async describe(leaders: Leaders): Promise<Entry[]> {
    const found = await this.database.find(
      Product,
      leaders.map(({ productId }) => productId),
    );
    const shown = new Map(found.filter(({ archived }) => !archived).map((product) => [product.id, product]));
    return leaders
      .filter(({ productId }) => shown.has(productId))
      .map(({ productId, score }, index) => {
        const { name, price } = shown.get(productId)!;
        return { rank: index + 1, productId, name, price, score };
      });
  }
}
