import { once } from 'node:events';
import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { spawnTethered, type Command } from './tether.js';

/** Runs a program to its end and returns what it printed. A failure quotes the end of that. */
export async function run(command: Command): Promise<string> {
  const child = spawnTethered(command, 'pipe');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => (output += text));
  }
  await once(child, 'close');
  if (child.exitCode !== 0) throw new Error(`${basename(command.program)} failed\n${lastLines(output)}`);
  return output;
}

/** Without Java's stack frames, which would crowd out the message. */
export function lastLines(output: string): string {
  const lines = stripVTControlCharacters(output).trimEnd().split('\n');
  return lines
    .filter((line) => !line.startsWith('\tat '))
    .slice(-15)
    .join('\n');
}
