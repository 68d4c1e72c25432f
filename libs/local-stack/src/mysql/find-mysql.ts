import { realpath } from 'node:fs/promises';
import { delimiter } from 'node:path';
import which from 'which';
import { fromCondaForge } from '../downloads/conda-forge.js';
import { run } from '../processes/run.js';
import type { Progress } from '../progress.js';

export interface MysqlProgram {
  path: string;
  /** As in `MySQL 8.4` or `MariaDB 10.11`. */
  series: string;
}

const CONDA_SERIES = 'MySQL 8.4';

const HOW_TO_GET_MYSQL = `Openrun needs MySQL 8.4 or MariaDB 10.11, and found neither on PATH, nor micromamba, mamba or conda to fetch one with. Run one of these, then try again:
  apt:       sudo apt install mariadb-server
  Homebrew:  brew install mysql@8.4 && brew link --force mysql@8.4
  Docker:    docker run -d -p 127.0.0.1:3306:3306 -e MARIADB_ROOT_PASSWORD=local -e MARIADB_DATABASE=openrun mariadb:10.11 && export DATABASE_URL=mysql://root:local@127.0.0.1:3306/openrun`;

export function isMariadb(series: string): boolean {
  return series.startsWith('MariaDB');
}

/** A server from PATH, else from conda-forge. Existing data gets a server that can read it. */
export async function findMysql(dataSeries: string | undefined, progress: Progress): Promise<MysqlProgram> {
  const installed = await serversOnPath();
  const exact = installed.find(({ series }) => series === (dataSeries ?? series));
  if (exact) return exact;

  if (dataSeries === undefined || dataSeries === CONDA_SERIES) {
    const otherwise = dataSeries ? needs(dataSeries) : HOW_TO_GET_MYSQL;
    const wanted = { title: CONDA_SERIES, spec: 'mysql-server=8.4', program: 'mysqld', otherwise };
    return { path: await fromCondaForge(wanted, progress), series: CONDA_SERIES };
  }

  const upgraded = installed.find(({ series }) => isMariadb(series) === isMariadb(dataSeries));
  if (!upgraded) throw new Error(needs(dataSeries));
  return upgraded;
}

function needs(series: string): string {
  return `This data directory was made by ${series}, which is not on PATH. Install it, or set another DATA_DIR.`;
}

async function serversOnPath(): Promise<MysqlProgram[]> {
  // apt puts the server in /usr/sbin, which Debian leaves off an ordinary user's PATH.
  const dirs = process.env.PATH?.split(delimiter) ?? [];
  const path = (dirs.includes('/usr/bin') ? [...dirs, '/usr/sbin'] : dirs).join(delimiter);
  const found = ['mysqld', 'mariadbd'].flatMap(
    (name) => which.sync(name, { path, all: true, nothrow: true }) ?? [],
  );
  const servers = await Promise.allSettled(found.map(identify));
  return servers.flatMap((server) => (server.status === 'fulfilled' ? [server.value] : []));
}

async function identify(program: string): Promise<MysqlProgram> {
  const banner = await run({ program, args: ['--no-defaults', '--version'] });
  const version = /Ver (\d+\.\d+)/.exec(banner)?.[1] ?? '';
  return {
    path: await realpath(program),
    series: `${banner.includes('MariaDB') ? 'MariaDB' : 'MySQL'} ${version}`,
  };
}
