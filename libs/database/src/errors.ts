/** The shop cannot do this now, through no fault of the request: it is overloaded or a service of its own is away. */
export class Unavailable extends Error {
  override readonly name = 'Unavailable';
}

/** A queue is full. Whatever would join it in the next moments will be refused too. */
export class QueueFull extends Unavailable {}

const DUPLICATE_KEY = 1062;
const LOCK_WAIT_TIMEOUT = 1205;
const DEADLOCK = 1213;
/** In MySQL and in MariaDB. */
const CHECK_FAILED = [3819, 4025];

/** Too many connections, shutting down, disk full, read-only during a failover, interrupted or killed. */
const SERVER_AWAY = new Set([1021, 1040, 1053, 1114, 1203, 1290, 1317, 1792, 1836, 1927, 4031]);

/** The storage engine, the network, the binary log or a replication plugin failed, perhaps during a commit. */
const NOT_A_REFUSAL = new Set([1026, 1030, 1158, 1159, 1160, 1161, 1180, 1598, 3100, 3101]);

interface DriverError {
  errno?: number;
  fatal?: boolean;
}

/** TypeORM copies the driver's properties onto the error that it throws. */
function fromDriver(error: unknown): DriverError {
  return typeof error === 'object' && error !== null ? error : {};
}

/** Another transaction won a race. Use cases look before they write, so a rerun sees the winner's rows. */
export function isLostRace(error: unknown): boolean {
  const { errno = 0 } = fromDriver(error);
  return errno === DEADLOCK || errno === DUPLICATE_KEY || CHECK_FAILED.includes(errno);
}

/** Whether the same work may succeed later, unchanged. Such a failure is never held against a job or an event. */
export function isUnavailable(error: unknown): boolean {
  const { errno = 0, fatal = false } = fromDriver(error);
  return (
    error instanceof Unavailable ||
    fatal ||
    errno === LOCK_WAIT_TIMEOUT ||
    errno === DEADLOCK ||
    SERVER_AWAY.has(errno)
  );
}

/** For an error from a trip that ended in COMMIT. If the server refused a statement, it ran none after it. */
export function mayHaveCommitted(error: unknown): boolean {
  const { errno = 0, fatal = false } = fromDriver(error);
  // The other numbers are a client's or a proxy's, which cannot know.
  const fromServer = (errno >= 1000 && errno < 2000) || (errno >= 3000 && errno < 9000);
  return fatal || !fromServer || SERVER_AWAY.has(errno) || NOT_A_REFUSAL.has(errno);
}
