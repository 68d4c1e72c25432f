import { Injectable } from '@nestjs/common';
import { Database } from '@openrun/database';
import { notFound, toPage, type Page } from '@openrun/http';
import { Accounts, IdentitySettings } from '@openrun/identity';
import { RenderNotices } from '../kinds/render-notices.js';
import { Notice } from '../notice.entities.js';
import {
  MAX_UNREAD_COUNT,
  toNoticeView,
  type InboxQuery,
  type NoticeView,
  type Unread,
} from './inbox.schemas.js';

const OWN = 'FORCE INDEX (by_customer) WHERE customer_id = ?';

@Injectable()
export class Inboxes {
  constructor(
    private readonly database: Database,
    private readonly accounts: Accounts,
    private readonly renderer: RenderNotices,
    private readonly settings: IdentitySettings,
  ) {}

  async list(customerId: string, { unread, cursor, limit }: InboxQuery): Promise<Page<NoticeView>> {
    const notices = await this.database.select(
      Notice,
      `${OWN} ${cursor ? 'AND id < ?' : ''} ${unread ? 'AND read_at IS NULL' : ''} ORDER BY id DESC LIMIT ${limit + 1}`,
      cursor ? [customerId, cursor[0]] : [customerId],
    );
    return toPage(await this.present(notices), limit, ({ id }) => [id]);
  }

  /** The notices as their customers see them. */
  async present(notices: Notice[]): Promise<NoticeView[]> {
    const contacts = await this.accounts.contactsOf(
      this.database,
      notices.map(({ customerId }) => customerId!),
    );
    const { render } = await this.renderer.load(notices);
    return notices.map((notice) =>
      toNoticeView(
        notice,
        render(notice, contacts.get(notice.customerId!)?.locale ?? this.settings.DEFAULT_LOCALE),
      ),
    );
  }

  async countUnread(customerId: string): Promise<Unread> {
    const [count] = await this.database.query<Unread>(
      `SELECT COUNT(*) AS unread FROM (SELECT 1 FROM notices ${OWN} AND read_at IS NULL LIMIT ${MAX_UNREAD_COUNT}) AS found`,
      [customerId],
    );
    return count!;
  }

  async read(customerId: string, id: string): Promise<void> {
    const matched = await this.database.execute(
      'UPDATE notices SET read_at = COALESCE(read_at, ?) WHERE id = ? AND customer_id = ?',
      [new Date(), id, customerId],
    );
    if (matched === 0) throw notFound('notification');
  }

  async readAll(customerId: string, upTo: string | undefined): Promise<void> {
    await this.database.execute(
      `UPDATE notices FORCE INDEX (by_customer) SET read_at = ?
       WHERE customer_id = ? AND read_at IS NULL ${upTo ? 'AND id <= ?' : ''}`,
      [new Date(), customerId, ...(upTo ? [upTo] : [])],
    );
  }
}
