import { firstIdAt, Retention, schema } from '@openrun/database';
import { Rig } from '../../../test/support/rig.js';
import { ForgetNotices } from './forget-notices.js';
import { CreateNotifications1798901000000 } from './migrations/create-notifications.js';
import { NotificationSettings } from './notifications.settings.js';

let rig: Rig;
beforeAll(async () => {
  schema.migrations.add(CreateNotifications1798901000000);
  rig = await Rig.open({}, { roles: [], providers: [ForgetNotices, NotificationSettings] });
});
afterAll(() => rig.close());

const idAged = (days: number) => `${firstIdAt(Date.now() - days * 86_400_000)}0`;

it('deletes notices and deliveries after 180 days, and the text of a bulk notice only later', async () => {
  const ids = [361, 181, 179].map(idAged);
  const now = new Date();
  const rows = {
    notices: (id: string) => [id, 'buyer', 'announcement', null, id, '{}', null, now],
    notice_deliveries: (id: string) => [id, 'email', id, 'sent', null, 1, 0, null, null, now],
    bulk_notices: (id: string) => [id, 'Delay', 'Sorry', null, '[]', 'staff', null, 1, 0, 1, 0, 0, null, now],
  };
  for (const [table, row] of Object.entries(rows))
    await rig.database.query(`INSERT INTO ${table} VALUES ?`, [ids.map(row)]);

  await rig.get(Retention).purgeBatch();
  expect(await rig.database.query('SELECT id FROM notices')).toEqual([{ id: ids[2] }]);
  expect(await rig.database.query('SELECT notice_id AS id FROM notice_deliveries')).toEqual([{ id: ids[2] }]);
  expect(await rig.database.query('SELECT id FROM bulk_notices ORDER BY id')).toEqual([
    { id: ids[1] },
    { id: ids[2] },
  ]);
});
