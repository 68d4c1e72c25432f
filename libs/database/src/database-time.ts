import mysql from 'mysql2';

/** A time to write, read from the database's clock: the one clock that all instances agree on. */
export function databaseTime(offsetMs = 0): Date {
  return mysql.raw(`NOW(3) + INTERVAL ${Math.round(offsetMs) * 1000} MICROSECOND`) as unknown as Date;
}
