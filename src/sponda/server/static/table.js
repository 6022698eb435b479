// A table that is filtered, sorted and downloaded whole. Only one page of rows is ever in the document.

import { download, spacedTime } from "./csv.js";
import { button, element } from "./dom.js";
import { isNumber, sorted, textOf } from "./order.js";
import { phrase, worded } from "./texts.js";

const PAGE = 25;
const FEW = 8; // rows that need no filter
const SHORT = 24; // a cell up to this long stays on one line

/**
 * `rows` hold the values, and `texts` the words for those of the `listed` columns that are said otherwise.
 * A table that `isSource` of a figure is folded away.
 */
export function table({ labels, units, listed, rows, texts, total, partial, shortened }, title, lang, isSource) {
  const all = rows.map((values, at) => ({
    values,
    texts: listed.map((column, place) => texts[at]?.[place] ?? spacedTime(textOf(values[column]))),
  }));
  let [ordered, matching, first] = [all, all, 0];
  const sample = all.slice(0, PAGE);
  const numeric = listed.map((_, at) => sample.filter((row) => isNumber(row.texts[at])).length > sample.length / 2);
  const heads = listed.map((column, at) =>
    element("th", { scope: "col", class: numeric[at] ? "number" : null }, button({}, () => sort(at), labels[column])),
  );
  const body = element("tbody");
  const range = element("span", { "aria-live": "polite" });
  const previous = button({}, () => turnTo(first - PAGE), phrase("previous"));
  const next = button({}, () => turnTo(first + PAGE), phrase("next"));
  const filter = element("input", { type: "search", autocomplete: "off" });
  worded(worded(filter, "filter", {}, "label"), "filter", {}, "placeholder").oninput = select;

  /** A figure or a time as it is, and a code by its meaning. */
  function cellOf(row, column) {
    const [value, place] = [row.values[column], listed.indexOf(column)];
    const isCode = place >= 0 && (typeof value === "number" ? !/^-?\d/.test(row.texts[place]) : !isTime(value));
    return isCode ? row.texts[place] : value;
  }

  function sort(at) {
    const descending = heads[at].ariaSort === "ascending";
    for (const head of heads) head.ariaSort = null;
    heads[at].ariaSort = descending ? "descending" : "ascending";
    ordered = sorted(all, (row) => cellOf(row, listed[at]), descending ? -1 : 1, lang);
    select();
  }

  function select() {
    const wanted = folded(filter.value);
    matching = wanted ? ordered.filter((row) => (row.found ??= row.texts.map(folded).join("\n")).includes(wanted)) : ordered;
    show(0);
  }

  function turnTo(start) {
    if (start >= 0 && start < matching.length) show(start);
  }

  function show(start) {
    first = start;
    const page = matching.slice(first, first + PAGE);
    body.replaceChildren(...page.map((row) => element("tr", {}, row.texts.map(cell))));
    const counts = { first: first + 1, last: first + page.length, count: matching.length, total: all.length };
    worded(range, !page.length ? "rows_none" : matching === ordered ? "rows_range" : "rows_matching", counts);
    // Not `disabled`, which would take the keyboard's place away on the last page.
    previous.ariaDisabled = first === 0;
    next.ariaDisabled = first + PAGE >= matching.length;
  }

  const cell = (text, at) => element("td", { class: text.length > SHORT ? "long" : numeric[at] ? "number" : null }, text);

  function save() {
    const names = labels.map((label, at) => (units[at] ? `${label} (${units[at]})` : label));
    const cells = matching.map((row) => labels.map((_, column) => cellOf(row, column)));
    download([title, filter.value].join(" "), names, cells, lacking);
  }

  show(0);
  const lacking = total > all.length ? (shortened ? "capped_saved" : "capped") : partial && "capped_source";
  const grid = element("table", { lang }, element("thead", {}, element("tr", {}, heads)), body);
  const shown = element(
    "div",
    { class: "rows" },
    all.length > FEW && filter,
    worded(element("div", { class: "table", role: "group", tabindex: 0 }, grid), "table", {}, "label"),
    all.length > FEW && element("div", { class: "pages" }, range, all.length > PAGE && [previous, next]),
  );
  return [
    lacking && element("p", { class: "note lacking" }, phrase(lacking, { count: all.length, total })),
    element(
      "div",
      { class: "data" },
      button({ class: "quiet" }, save, phrase("download")),
      isSource ? element("details", {}, element("summary", {}, phrase("data", { total })), shown) : shown,
    ),
  ];
}

const isTime = (value) => /^\d{4}-\d\d-\d\d(T|$)/.test(value);

/** Whatever its case, accents and spacing. */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replace(/\s+/g, " ").trim().toLowerCase();
