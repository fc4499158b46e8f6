/** Splits a list or a table of numbers into items. Ambiguous text is kept as one item, which the caller refuses. */

/** `txt` is a list, typed or in a file. The others are what spreadsheets save. */
export const TABLE_FORMATS = ['txt', 'csv', 'tsv'];

/** Matches a lone number in parentheses, which a spreadsheet uses for a negative one, or else a grouping bracket. */
const BRACKETS = /(\( *[^\s,;()]+ *\))|[()[\]]/g;

/** Matches text that could be either one number with spaces between its thousands, or several numbers. */
const SPACED_THOUSANDS = /^[-+]?\d{1,3}(\s\d{3})+(\.\d+)?$/;

function separatorOf(text: string, format: string): string {
  if (text.includes(';')) return ';';
  // Beside a comma or at the start of a line, a tab only aligns the text.
  const partingTab = text.includes(',') ? /[^\s,]\t+[^\s,]/ : /\S\t/;
  return format === 'tsv' || partingTab.test(text) ? '\t' : ',';
}

/** Splits one line into cells. A quoted cell keeps its quotes. */
function cellsOf(line: string, separator: string): string[] {
  return line
    .split('"')
    .map((part, i) => (i % 2 ? part : part.replaceAll(separator, '\n')))
    .join('"')
    .split('\n')
    .map((cell) => cell.trim());
}

function itemsInCell(cell: string, format: string): string[] {
  if (format !== 'txt' && SPACED_THOUSANDS.test(cell)) return [cell];
  const items = cell.match(/(?:"[^"]*"|\([^()]*\)|[^ \t])+/g) ?? [''];
  return items.map((item) => item.replace(/^"(.*)"$/, '$1').trim());
}

/**
 * Yields the items of each line. Items are separated by spaces, and by one of commas, semicolons or tabs. An empty
 * cell inside the table becomes an empty item, since dropping it would shift all later values. So does a blank line in
 * a table of one column, which is how a spreadsheet saves an empty cell there.
 */
export function* itemsByLine(text: string, format: string): Generator<string[]> {
  const separator = separatorOf(text, format);
  // Web pages and plotting programs write a typographic minus sign.
  const lines = text.replaceAll('\u2212', '-').split(/\r{0,2}\n|\r/);
  // A line is split again each time that it is needed, since the cells of a large table would not fit in memory.
  const rowOf = (line: string): string[] => {
    const bare = line.replace(BRACKETS, (_, number = ' ') => number);
    return bare !== line && !/[^\s,;]/.test(bare) ? [] : cellsOf(bare, separator);
  };
  const widthOf = (line: string): number => rowOf(line).findLastIndex((cell) => cell !== '') + 1;
  const columns = lines.reduce((most, line) => Math.max(most, widthOf(line)), 0);
  const itemsOf = (row: string[]): string[] => row.slice(0, columns).flatMap((cell) => itemsInCell(cell, format));
  const [first, last] = [lines.findIndex(widthOf), lines.findLastIndex(widthOf)];
  const isMargin = (i: number): boolean => i > last || (i < first && format === 'txt');
  let isColumn: boolean | undefined;
  const isSpacing = (row: string[]): boolean => {
    if (row.length !== 1 || row[0] !== '') return false;
    isColumn ??= lines.every((line) => itemsOf(rowOf(line)).length <= 1);
    return !isColumn;
  };
  for (const [i, line] of lines.entries()) {
    const row = rowOf(line);
    yield isMargin(i) || isSpacing(row) ? [] : itemsOf(row);
  }
}

/** The items of a list on the command line. */
export function itemsIn(text: string): string[] {
  return [...itemsByLine(text, 'txt')].flat();
}

const CAUSES: [item: RegExp, cause: string][] = [
  [/^\(.*\)$/, 'is in parentheses, which may mean a negative number: write a minus sign, or remove them'],
  [/^[-+]?\d[\d.]*,[\d.,]+(e[-+]?\d+)?$/i, 'has a comma in it: write a decimal point, and nothing between thousands'],
  [/^[-+.\de]+,[-+.,\de]+$/i, 'is one cell, since commas do not part the cells of this file'],
  [/^[\d.]+-$/, 'has its minus sign at the end: put it first'],
  [/[^\P{Nd}0-9]/u, 'has digits other than 0 to 9'],
  [SPACED_THOUSANDS, 'may be one number or several: remove the blanks, or put commas in their place'],
];

/** The error message for an item that is not a number. */
export function describeNonNumber(item: string, mayBeHeader = false): string {
  if (item === '') return 'a cell is empty: write 0 in it, or remove it';
  const cause = CAUSES.find(([pattern]) => pattern.test(item))?.[1];
  const header = mayBeHeader ? ': if this line is a title or a header, remove it' : '';
  return `'${item.slice(0, 60)}' ${cause ?? `is not a number, true or false${header}`}`;
}
