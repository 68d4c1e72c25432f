/**
 * An Excel whose list separator is not the comma ignores the quotes of our cells, and starts a new cell at a
 * semicolon, a tab or a line break. Apostrophes that are already there count as padding, so the guard can be undone.
 */
const BREAK = /[;\t\r\n]/.source;
const FORMULA = /(?:[^\S\t\r\n]|["'])*[=+\-@＝＋－＠]/.source;

const UNGUARDED = new RegExp(`(${BREAK})(?=${FORMULA})`, 'g');
const GUARDED = new RegExp(`(${BREAK})'(?=${FORMULA})`, 'g');

export function guardInnerFormulas(text: string): string {
  return text.replace(UNGUARDED, "$1'");
}

export function unguardInnerFormulas(text: string): string {
  return text.replace(GUARDED, '$1');
}
