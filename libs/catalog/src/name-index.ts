import { Injectable } from '@nestjs/common';
import { Database } from '@openrun/database';
import { inBatches } from '@openrun/spreadsheets';
import { LRUCache } from 'lru-cache';

interface Copy {
  /** A line for each product. Long strings are quick to search, and cost the garbage collector nothing. */
  blocks: { ids: string; names: string }[];
  /** Names that were written since then may be missing, and are asked of the database. */
  completeUntil: Date;
}

const BLOCK = 100;
const PAGE = 5000;

/** So many that reading the catalog from its newest product soon fills a page. */
const MANY = 1000;

/** Longer than the largest import takes from writing a name to its commit, and than instances' clocks differ. */
const SETTLED_MS = 5 * 60_000;

/** Narrows a search to a few products, from a copy of the names in memory. MySQL reads names a hundred times slower. */
@Injectable()
export class NameIndex {
  private readonly copies = new LRUCache<'names', Copy>({
    max: 1,
    ttl: SETTLED_MS,
    allowStale: true,
    fetchMethod: () => this.copy(),
  });

  constructor(private readonly database: Database) {}

  /** The ids of every product that has this sku or whose name holds all the words, and some more. Undefined if many. */
  async candidates(sku: string, words: string[]): Promise<string[] | undefined> {
    const { blocks, completeUntil } = await this.copies.forceFetch('names');
    const others = await this.database.query<{ id: string }>(
      `(SELECT id FROM products FORCE INDEX (by_naming) WHERE named_at >= ? LIMIT ?)
       UNION ALL SELECT id FROM products WHERE sku = ?`,
      [completeUntil, MANY, sku],
    );
    const found = others.map(({ id }) => id);

    const folded = words.map(fold);
    const holdsAll = (text: string): boolean => folded.every((word) => text.includes(word));
    for (const { ids, names } of blocks) {
      if (found.length >= MANY) break;
      if (!holdsAll(names)) continue;
      const matches = names.split('\n').map(holdsAll);
      found.push(...ids.split('\n').filter((_, line) => matches[line]));
    }
    return found.length < MANY ? found : undefined;
  }

  private async copy(): Promise<Copy> {
    const completeUntil = new Date(Date.now() - SETTLED_MS);
    const blocks: Copy['blocks'] = [];
    for (let after = ''; ;) {
      const page = await this.database.query<{ id: string; name: string }>(
        'SELECT id, name FROM products WHERE id > ? ORDER BY id LIMIT ?',
        [after, PAGE],
      );
      for (const [products] of inBatches(page, BLOCK)) {
        const names = products.map(({ name }) => name.replaceAll('\n', ' '));
        blocks.push({ ids: products.map(({ id }) => id).join('\n'), names: fold(names.join('\n')) });
      }
      if (page.length < PAGE) return { blocks, completeUntil };
      after = page.at(-1)!.id;
    }
  }
}

/** Without letter case and accents, and with katakana as hiragana, as the search's collation has it. */
function fold(text: string): string {
  const bare = text.normalize('NFKD').replace(/\p{M}/gu, '').toUpperCase();
  return bare.replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));
}
