export type Row = Record<string, string | number | undefined>;

/** Three significant digits, or the whole number. */
export const figure = (value: number): string =>
  (Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3))).toLocaleString('en', {
    maximumFractionDigits: 6,
  });

export const verdict = (holds: boolean): string => (holds ? 'holds' : '**falls short**');

/** Prints rows as a Markdown table, with a column for each key. */
export function table(title: string, rows: readonly Row[]): void {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cell = (value: Row[string]): string => (typeof value === 'number' ? figure(value) : (value ?? ''));
  const lines = [columns, columns.map(() => '---'), ...rows.map((row) => columns.map((column) => cell(row[column])))];
  console.log(`\n### ${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}

/** Prints a paragraph. */
export const note = (text: string): void => console.log(`\n${text}`);
