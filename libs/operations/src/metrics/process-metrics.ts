import { Counter, Gauge } from 'prom-client';

// prom-client's default set samples the event loop on a 10 ms timer, which keeps an idle server awake.
// These are read only when scraped.

function total(name: string, help: string, read: () => number): void {
  new Counter({
    name,
    help,
    collect(): void {
      this.reset();
      this.inc(read());
    },
  });
}

function level(name: string, help: string, read: () => number): void {
  new Gauge({
    name,
    help,
    collect(): void {
      this.set(read());
    },
  });
}

total('process_cpu_seconds_total', 'User and system CPU time.', () => {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
});
total(
  'nodejs_eventloop_busy_seconds_total',
  'Time that the event loop was not waiting. A rate near 1 means that the process is saturated.',
  () => performance.eventLoopUtilization().active / 1000,
);
level(
  'process_start_time_seconds',
  'When the process started, in Unix time.',
  () => performance.timeOrigin / 1000,
);
level('process_resident_memory_bytes', 'Resident memory.', () => process.memoryUsage.rss());
level('nodejs_heap_size_used_bytes', 'JavaScript heap in use.', () => process.memoryUsage().heapUsed);
