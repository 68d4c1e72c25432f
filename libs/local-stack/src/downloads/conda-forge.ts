import { join } from 'node:path';
import which from 'which';
import { run } from '../processes/run.js';
import type { Progress } from '../progress.js';
import { cached } from './cache.js';

const INSTALLERS = ['micromamba', 'mamba', 'conda'];
const CREATE = ['create', '--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];

export interface CondaProgram {
  title: string;
  /** Package and version, as in `mysql-server=8.4`. */
  spec: string;
  program: string;
  /** The error to give when there is nothing to install it with. */
  otherwise: string;
}

/** The path of a program from conda-forge, in an environment of its own in the cache. */
export async function fromCondaForge(wanted: CondaProgram, progress: Progress): Promise<string> {
  const prefix = await cached(
    {
      name: wanted.spec.replace('=', '-'),
      label: `Installing ${wanted.title} from conda-forge`,
      findTool() {
        const tool = INSTALLERS.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
        if (!tool) throw new Error(wanted.otherwise);
        return tool;
      },
      install: (dir, program) => run({ program, args: [...CREATE, '--prefix', dir, wanted.spec] }),
    },
    progress,
  );
  return join(prefix, 'bin', wanted.program);
}
