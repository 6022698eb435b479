// A sortable table. Only one page of rows is ever in the document, however many there are.

import { spacedTime } from "./csv.js";
import { button, element } from "./dom.js";
import { isNumber, sorted, textOf } from "./order.js";
import { phrase, worded } from "./texts.js";

const PAGE = 25;
const SHORT = 24; // a cell up to this long stays on one line

export function table(columns, given, lang) {
  let [rows, first] = [given, 0];
  const sample = given.slice(0, PAGE);
  const numeric = columns.map((_, at) => sample.filter((row) => isNumber(row[at])).length > sample.length / 2);
  const heads = columns.map((name, at) =>
    element("th", { scope: "col", class: numeric[at] ? "number" : null }, button({}, () => sort(at), name)),
  );
  const body = element("tbody");
  const range = element("span", { "aria-live": "polite" });
  const previous = button({}, () => show(first - PAGE), phrase("previous"));
  const next = button({}, () => show(first + PAGE), phrase("next"));

  function sort(column) {
    const descending = heads[column].ariaSort === "ascending";
    for (const head of heads) head.ariaSort = null;
    heads[column].ariaSort = descending ? "descending" : "ascending";
    rows = sorted(given, column, descending ? -1 : 1, lang);
    show(0);
  }

  function show(start) {
    if (start < 0 || start >= rows.length) return;
    first = start;
    const page = rows.slice(first, first + PAGE);
    body.replaceChildren(...page.map((row) => element("tr", {}, row.map(cell))));
    worded(range, "rows_range", { first: first + 1, last: first + page.length, total: rows.length });
    // Not `disabled`, which would take the keyboard's place away on the last page.
    previous.ariaDisabled = first === 0;
    next.ariaDisabled = first + PAGE >= rows.length;
  }

  function cell(value, at) {
    const text = spacedTime(textOf(value));
    return element("td", { class: text.length > SHORT ? "long" : numeric[at] ? "number" : null }, text);
  }

  show(0);
  const grid = element("table", { lang }, element("thead", {}, element("tr", {}, heads)), body);
  const frame = worded(element("div", { class: "table", role: "group", tabindex: 0 }, grid), "table", {}, "label");
  return element("div", {}, frame, given.length > PAGE && element("div", { class: "pages" }, range, previous, next));
}
