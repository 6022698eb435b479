// A chart that the server found to fit a result. Bars start at zero, and each has its name and figure as text.

import { element, shape } from "./dom.js";
import { plot } from "./plot.js";

export function chart({ kind, title, points, grain }, lang) {
  const drawn = kind === "line" ? plot(points.map(({ at, value }) => [at, value]), lang, grain) : bars(points);
  return drawn && element("figure", { class: `chart ${kind}`, lang }, title && element("figcaption", {}, title), drawn);
}

function bars(points) {
  const values = points.map((point) => point.value);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const share = (length) => `${(100 * length) / (high - low)}%`;
  const bar = (value) =>
    shape(
      "svg",
      { height: 18, width: "100%", "aria-hidden": true },
      shape("rect", { x: share(Math.min(0, value) - low), width: share(Math.abs(value)), height: 18, rx: 3 }),
    );
  const row = ({ label, value, text }) =>
    element("li", {}, element("span", {}, label), bar(value), element("span", { class: "number" }, text));
  return element("ul", {}, points.map(row));
}
