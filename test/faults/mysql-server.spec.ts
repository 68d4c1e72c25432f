import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Database, DatabaseSettings, isUnavailable } from '@openrun/database';
import { startMysql, type MysqlServer } from '@openrun/local-stack';
import { describeError } from '@openrun/telemetry';
import { createCertificates } from '../support/certificates.js';
import { eventually } from '../support/eventually.js';
import { expectEffects, notes, Rig } from '../support/rig.js';

let dir: string;
let mysql: MysqlServer;
let certificates: Awaited<ReturnType<typeof createCertificates>>;
let rig: Rig;

const as = (username: string, hostname = 'localhost') =>
  Object.assign(new URL(rig.database.url), { username, password: 'secret', hostname }).href;

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'openrun-mysql-'));
  certificates = await createCertificates(dir);
  const { ca, cert, key } = certificates;
  mysql = await startMysql({ dir, args: [`--ssl-ca=${ca}`, `--ssl-cert=${cert}`, `--ssl-key=${key}`] });
  rig = await Rig.prepare({ DATABASE_URL: mysql.url });
  await rig.database.query("CREATE USER encrypted IDENTIFIED BY 'secret' REQUIRE SSL");
  await rig.database.query("CREATE USER plain IDENTIFIED BY 'secret'");
  await rig.database.query(`GRANT ALL ON ${rig.database.name}.* TO encrypted, plain`);
}, 240_000);

afterEach(() => rig.stop());

afterAll(async () => {
  await rig.close();
  await mysql.kill();
  await rm(dir, { recursive: true });
});

test('MySQL is reached over TLS', async () => {
  await rig.start({
    DATABASE_URL: as('encrypted'),
    DATABASE_TLS: 'verify',
    DATABASE_CA_FILE: certificates.ca,
  });
  await rig.publish(notes('secure', 3));
  await expectEffects(rig, 'secure', 3);
  const [{ Value: cipher }] = await rig.get(Database).query("SHOW SESSION STATUS LIKE 'Ssl_cipher'");
  expect(cipher).not.toBe('');
});

test('a certificate from another authority is refused', async () => {
  const settings = {
    DATABASE_URL: as('encrypted'),
    DATABASE_TLS: 'verify',
    DATABASE_CA_FILE: certificates.wrongCa,
  };
  expect(await rig.start(settings).catch(describeError)).toMatch(/self.signed certificate|unable to verify/);
});

test('TLS to a bare address is refused, since the name on the certificate could not be checked', () => {
  const settings = { DATABASE_URL: as('encrypted', '127.0.0.1'), DATABASE_TLS: 'verify' };
  expect(() => new DatabaseSettings(settings)).toThrow('not an IP address');
});

test('after MySQL is killed and restarted, an instance logs in again and relays what was committed', async () => {
  await rig.start({ DATABASE_URL: as('plain') });
  await rig.publish(notes('before', 1));
  await expectEffects(rig, 'before', 1);
  rig.onNotes = () => ((rig.onNotes = undefined), mysql.kill());
  await rig.publish(notes('crash', 50));
  await eventually(() => expect(mysql.pid).toBeUndefined());
  expect(await rig.publish(notes('refused', 1)).catch(isUnavailable)).toBe(true);

  await mysql.start();
  await expectEffects(rig, 'crash', 50);
  expect(await rig.count('jobs')).toBe(0);
});
