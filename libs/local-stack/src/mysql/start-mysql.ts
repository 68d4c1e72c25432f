import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { createConnection, type QueryError } from 'mysql2/promise';
import { z } from 'zod';
import { createDirectoryOnce, writePrivateFile } from '../create-atomically.js';
import { freePort, LOOPBACK } from '../processes/free-port.js';
import { run } from '../processes/run.js';
import { ServerProcess, type ServerDefinition } from '../processes/server-process.js';
import { silently, type Progress } from '../progress.js';
import { recall, remember } from '../remembered.js';
import { findMysql, isMariadb, type MysqlProgram } from './find-mysql.js';

export interface MysqlOptions {
  /** Holds the data, the password and the log. Starting in it again brings the same data back. */
  dir: string;
  /** More arguments for mysqld. They come last, so they win. */
  args?: string[];
  progress?: Progress;
}

export class MysqlServer extends ServerProcess {
  /** A DATABASE_URL. Its user has every privilege, so it can create other databases and users. */
  readonly url: string;

  constructor(definition: ServerDefinition, password: string) {
    super(definition);
    this.url = `mysql://openrun:${password}@${LOOPBACK}:${definition.port}/openrun`;
  }

  /**
   * After each start, MySQL wants a user's first login encrypted, which clients refuse to arrange without TLS
   * or a special option. Making that login here lets any client use the plain URL.
   */
  override async start(): Promise<void> {
    await super.start();
    try {
      const connection = await createConnection({ uri: this.url, allowPublicKeyRetrieval: true });
      await connection.end();
    } catch (error) {
      if ((error as QueryError).code === 'ER_SECURE_TRANSPORT_REQUIRED') return;
      await this.stop();
      throw error;
    }
  }
}

const Remembered = z.object({ series: z.string(), password: z.hex(), port: z.int() });

/** Starts a private MySQL or MariaDB on loopback. Durability stays at the server's defaults. */
export async function startMysql({
  args = [],
  progress = silently,
  ...options
}: MysqlOptions): Promise<MysqlServer> {
  const dir = resolve(options.dir);
  const data = join(dir, 'data');
  const stateFile = join(dir, 'server.json');
  await mkdir(join(dir, 'tmp'), { recursive: true, mode: 0o700 });

  const earlier = await recall(stateFile, Remembered);
  const program = await findMysql(existsSync(data) ? earlier?.series : undefined, progress);
  const password = earlier?.password ?? randomBytes(18).toString('hex');
  const port = await freePort(earlier?.port);
  const series = existsSync(data) && earlier ? earlier.series : program.series;
  await remember(stateFile, { series, password, port });
  await writePrivateFile(join(dir, 'accounts.sql'), accountsSql(password));

  const server = new MysqlServer(
    {
      name: program.series,
      port,
      program: program.path,
      args: [...baseArgs(), ...serverArgs(program, dir, port), ...args],
      logFile: join(dir, 'mysql.log'),
      readyLine: 'ready for connections',
    },
    password,
  );
  await progress(`Starting ${program.series}`, async () => {
    await createDirectoryOnce(data, (draft) => initialise(program, draft));
    await server.start();
  });
  return server;
}

function baseArgs(): string[] {
  return ['--no-defaults', ...(process.getuid?.() === 0 ? ['--user=root'] : [])];
}

function serverArgs({ series }: MysqlProgram, dir: string, port: number): string[] {
  return [
    `--datadir=${join(dir, 'data')}`,
    // A server clears its temporary directory of leftovers at start-up, so it must not share one.
    `--tmpdir=${join(dir, 'tmp')}`,
    `--init-file=${join(dir, 'accounts.sql')}`,
    '--pid-file=mysqld.pid',
    `--bind-address=${LOOPBACK}`,
    `--port=${port}`,
    // No unix socket: its path is limited to about 100 bytes, and its lock file trusts a pid that may be reused.
    '--socket=',
    '--skip-name-resolve',
    '--max-connections=1000',
    '--innodb-buffer-pool-size=512M',
    '--character-set-server=utf8mb4',
    ...(isMariadb(series) ? [] : ['--mysqlx=OFF', '--secure-file-priv=NULL']),
  ];
}

/** Runs at every start, before the first connection is taken, so root is never open without a password. */
function accountsSql(password: string): string {
  const user = `'openrun'@'${LOOPBACK}'`;
  return `ALTER USER IF EXISTS 'root'@'localhost' ACCOUNT LOCK;
CREATE DATABASE IF NOT EXISTS openrun;
CREATE USER IF NOT EXISTS ${user};
ALTER USER ${user} IDENTIFIED BY '${password}';
GRANT ALL ON *.* TO ${user} WITH GRANT OPTION;
`;
}

function initialise({ path, series }: MysqlProgram, draft: string): Promise<string> {
  if (!isMariadb(series)) {
    return run({ program: path, args: [...baseArgs(), '--initialize-insecure', `--datadir=${draft}`] });
  }
  const basedir = dirname(dirname(path));
  return run({
    program: 'mariadb-install-db',
    // The installer is a shell script that splits paths at spaces, so it gets a relative one.
    args: [...baseArgs(), `--basedir=${basedir}`, `--datadir=./${basename(draft)}`, '--skip-test-db'],
    cwd: dirname(draft),
    env: {
      ...process.env,
      PATH: [join(basedir, 'bin'), join(basedir, 'scripts'), process.env.PATH].join(':'),
    },
  });
}
