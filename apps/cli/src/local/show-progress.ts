import { spinner } from '@clack/prompts';
import type { Progress } from '@openrun/local-stack';

/** On a terminal, one spinner that names the steps under way. Elsewhere, a line as each step begins. */
export function showProgress(): Progress {
  if (!process.stdout.isTTY) {
    return (label, work) => {
      console.log(label);
      return work();
    };
  }

  const line = spinner({ indicator: 'timer', withGuide: false });
  const underWay = new Set<string>();
  return async (label, work) => {
    if (underWay.size === 0) line.start(label);
    line.message([...underWay.add(label)].join(' · '));
    try {
      return await work();
    } finally {
      underWay.delete(label);
      if (underWay.size === 0) line.clear();
      else line.message([...underWay].join(' · '));
    }
  };
}
