export interface Output {
  json?: boolean;
}

type Cell = string | number | null;

export const JSON_OPTION = ['--json', 'print JSON, as the API gives it'] as const;

export function print<Result>(
  result: Result,
  { json }: Output,
  forPeople: (result: Result) => string[],
  write = console.log,
): void {
  write(json ? JSON.stringify(result, null, 2) : forPeople(result).map(printable).join('\n'));
}

/** Lines with their columns lined up. */
export function table(rows: Cell[][]): string[] {
  const texts = rows.map((row) => row.map((cell) => printable(String(cell ?? '-'))));
  const widthOf = (column: number): number => Math.max(...texts.map((row) => row[column]!.length));
  return texts.map((row) =>
    row
      .map((text, column) => text.padEnd(widthOf(column)))
      .join('  ')
      .trimEnd(),
  );
}

/** A provider's error or a broken message may hold escape sequences, which a terminal would obey. */
function printable(line: string): string {
  return line.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}
