// One result's part of an answer: its headline, plot, table, notes and source data.

import { download } from "./csv.js";
import { button, element } from "./dom.js";
import { plot } from "./plot.js";
import { plain } from "./prose.js";
import { table } from "./table.js";
import { phrase } from "./texts.js";

export function section({ headline, text, columns, rows, notes, series, table: source }, lang) {
  // Without rows, the text may hold more than the headline: a passage, for one.
  const rest = text.startsWith(headline) ? text.slice(headline.length) : text;
  const between = rows.length ? "" : notes.reduceRight(withoutEnd, rest);
  const data = source?.rows.length ? source : rows.length && { columns, rows, total: rows.length };
  const count = data && data.rows.length;
  return element(
    "section",
    {},
    headline && element("p", { class: "headline", lang }, headline),
    plain(between),
    plot(series, lang),
    rows.length && table(columns, rows, lang),
    notes.map((note) => element("p", { class: "note", lang }, note)),
    data &&
      element(
        "div",
        { class: "data" },
        button({ class: "quiet" }, () => download(headline, data.columns, data.rows), phrase("download")),
        data === source && folded(source, lang),
      ),
    data && data.total > count && element("p", { class: "note" }, phrase("capped", { count, total: data.total })),
  );
}

const withoutEnd = (text, end) => (text.endsWith(`\n${end}`) ? text.slice(0, -end.length - 1) : text);

function folded({ columns, rows }, lang) {
  const details = element("details", {}, element("summary", {}, phrase("data", { total: rows.length })));
  details.addEventListener("toggle", () => details.append(table(columns, rows, lang)), { once: true });
  return details;
}
