import type { Server } from 'node:http';
import type { Socket } from 'node:net';

const SWEEP_MS = 500;

/**
 * A closing server waits for its connections, and Node ends only those that are between two requests at that moment.
 * The returned function goes on ending the rest: one whose answer goes out later, and one that was never used.
 */
export function connectionDrainer(server: Server): () => void {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));

  return () => {
    const sweep = setInterval(() => {
      server.closeIdleConnections();
      for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
    }, SWEEP_MS).unref();
    server.once('close', () => clearInterval(sweep));
  };
}
