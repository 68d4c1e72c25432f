export function rowsInWords(count: number): string {
  return count === 1 ? '1 row' : `${count} rows`;
}
