// One result's part of an answer: its headline, charts, table, notes and source data.

import { chart } from "./chart.js";
import { element } from "./dom.js";
import { plot } from "./plot.js";
import { plain } from "./prose.js";
import { table } from "./table.js";

export function section({ headline, text, columns, rows, notes, series, charts, table: source }, lang) {
  // Without rows, the text may hold more than the headline: a passage, for one.
  const rest = text.startsWith(headline) ? text.slice(headline.length) : text;
  const between = rows.length ? "" : notes.reduceRight(withoutEnd, rest);
  const data = source.rows.length ? source : listedOnly(columns, rows, source);
  const draw = () => table(data, headline, lang, !rows.length);
  // The table says itself how many rows it has.
  const said = notes.filter((note) => note !== source.replaces);
  return element(
    "section",
    {},
    headline && element("p", { class: "headline", lang }, headline),
    plain(between),
    plot(series, lang),
    charts.map((each) => chart(each, lang)),
    rows.length && draw(),
    said.map((note) => element("p", { class: "note", lang }, note)),
    !rows.length && data.rows.length && draw(),
  );
}

const withoutEnd = (text, end) => (text.endsWith(`\n${end}`) ? text.slice(0, -end.length - 1) : text);

/** For an answer whose whole table was too large to keep across a reload. */
const listedOnly = (columns, rows, { total, partial }) => ({
  ...{ labels: columns, units: [], listed: [...columns.keys()], rows, texts: [], partial },
  total: Math.max(total, rows.length),
  shortened: true,
});
