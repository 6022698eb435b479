// The order of a column's cells: numbers and dates as such, also where they come as text with a unit.

const NUMBER = /^(-?\d+(?:[.,]\d+)?)(?:\s.*|%)?$/;
const ISO = /^\d{4}-\d\d-\d\d(?:T\d\d:\d\d[\d:.]*(Z|[+-]\d\d:\d\d)?)?$/;
const DAY_FIRST = /^(\d\d?)[/ ](\d\d?|\p{L}+)[/ ](\d{4})(?: (\d\d):(\d\d))?$/u;

/** Milliseconds, or NaN. A time without an offset is read as UTC, so the browser's own zone never shifts it. */
export function instant(text) {
  const match = ISO.exec(text);
  return match ? Date.parse(match[1] || !text.includes("T") ? text : `${text}Z`) : NaN;
}

/** `rows` by the cell that `cellOf` picks, `sign` being 1 or -1. In either direction, figures come first and empty cells last. */
export function sorted(rows, cellOf, sign, lang) {
  const words = new Intl.Collator(lang, { numeric: true });
  const months = monthNames(lang);
  const [figures, texts, empty] = [[], [], []];
  for (const row of rows) {
    const cell = cellOf(row);
    const figure = typeof cell === "number" ? cell : figureIn(textOf(cell), months);
    if (!Number.isNaN(figure)) figures.push([figure, row]);
    else (textOf(cell) ? texts : empty).push([textOf(cell), row]);
  }
  figures.sort((a, b) => sign * (a[0] - b[0]));
  texts.sort((a, b) => sign * words.compare(a[0], b[0]));
  return [...figures, ...texts, ...empty].map(([, row]) => row);
}

export const textOf = (cell) => (cell == null ? "" : typeof cell === "object" ? JSON.stringify(cell) : String(cell));

export const isNumber = (cell) => typeof cell === "number" || (NUMBER.test(cell) && !DAY_FIRST.test(cell));

function figureIn(text, months) {
  const date = DAY_FIRST.exec(text);
  if (date) {
    const [, day, month, year, hour = 0, minute = 0] = date;
    const number = Number(month) || months.indexOf(month.slice(0, 3).toLowerCase()) + 1;
    if (number) return Date.UTC(year, number - 1, day, hour, minute);
  }
  const number = NUMBER.exec(text);
  return number ? Number(number[1].replace(",", ".")) : instant(text);
}

function monthNames(lang) {
  const format = new Intl.DateTimeFormat(lang, { month: "long" });
  return Array.from({ length: 12 }, (_, month) => format.format(new Date(2000, month)).slice(0, 3).toLowerCase());
}
