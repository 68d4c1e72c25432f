import { join } from 'node:path';
import which from 'which';
import { run } from '../processes/run.js';
import type { Progress } from '../progress.js';
import { cached } from './cache.js';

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
  const install = async (prefix: string): Promise<void> => {
    const program = ['micromamba', 'mamba', 'conda']
      .map((name) => which.sync(name, { nothrow: true }))
      .find(Boolean);
    if (!program) throw new Error(wanted.otherwise);
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    await run({ program, args: ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, wanted.spec] });
  };
  const name = wanted.spec.replace('=', '-');
  const prefix = await cached(
    { name, label: `Installing ${wanted.title} from conda-forge`, install },
    progress,
  );
  return join(prefix, 'bin', wanted.program);
}
