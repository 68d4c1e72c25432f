import type { Role } from '@openrun/database';
import { Command } from 'commander';

/** Under the 30 s that Kubernetes allows by default. Whatever is cut off then is picked up by another instance. */
const SHUTDOWN_DEADLINE_MS = 25_000;

export const serveCommand = new Command('serve')
  .description('Run in production, on the MySQL and Kafka that the settings name')
  .option('--roles <roles>', 'what this process does, separated by commas', 'api,relay,consumers,jobs')
  .action(async (options: { roles: string }) => {
    const stopped = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
    const { ROLES } = await import('@openrun/database');
    const { startServer } = await import('@openrun/server');

    const roles = options.roles.split(',').map((role) => role.trim() as Role);
    const unknown = roles.find((role) => !ROLES.includes(role));
    if (unknown !== undefined) throw new Error(`--roles: "${unknown}" is not one of ${ROLES.join(', ')}.`);

    const server = await startServer({ roles });
    await stopped;
    setTimeout(() => {
      console.error(`Work was still running after ${SHUTDOWN_DEADLINE_MS / 1000} s, and was cut off.`);
      process.exit(1);
    }, SHUTDOWN_DEADLINE_MS);
    await server.close();
    process.exit(0);
  });
