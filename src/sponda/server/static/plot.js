// A series as an SVG plot, drawn at the size it is shown. Every point is drawn, so no peak is lost.

import { element, shape } from "./dom.js";
import { instant } from "./order.js";
import { DAY, spread, timeTicks, valueTicks } from "./scales.js";
import { say, worded } from "./texts.js";

// A step this many times the usual one holds a missing sample, and the line is not drawn across it.
const GAP = 1.5;
const GRAINS = { hour: DAY / 24, day: DAY, week: 7 * DAY, month: 31 * DAY, quarter: 92 * DAY, year: 366 * DAY };
const FEW = 31; // up to this many points, each is marked
const [TOP, BOTTOM, RIGHT, LETTER] = [10, 26, 20, 7];
const LOCALES = { en: "en-GB" }; // the day before the month, as in the answers

/**
 * Null if there is too little to draw. Times are shown as the data gives them, whatever the browser's zone.
 * With a `grain`, each point is the figure of an hour, a day or a month, and no sample.
 */
export function plot(series, lang, grain = "") {
  const points = series
    .map(([iso, value]) => ({ at: instant(iso), clock: instant(iso.slice(0, 19)), value }))
    .filter((point) => Number.isFinite(point.at) && Number.isFinite(point.value))
    .sort((a, b) => a.at - b.at);
  if (points.length < 2 || points[0].at === points.at(-1).at) return null;
  const data = described(points, LOCALES[lang] ?? lang, grain);
  const svg = shape("svg", { height: data.onOff ? 110 : 220, width: "100%", "aria-hidden": true });
  const reading = element("div", { class: "reading", "aria-live": "polite" });
  const frame = element("div", { class: "plot", role: "group", tabindex: 0 }, reading, svg);
  const [from, to] = [points[0], points.at(-1)].map((point) => data.moment(point.clock));
  worded(frame, "plot", { from, to, low: data.figure(data.low), high: data.figure(data.high) }, "label");

  let [scale, chosen] = [null, -1];
  const marker = shape("circle", { class: "marker", r: 0 });
  function choose(index) {
    chosen = Math.max(0, Math.min(points.length - 1, index));
    const { at, clock, value } = points[chosen];
    marker.setAttribute("transform", `translate(${scale.x(at)} ${scale.y(value)})`);
    marker.setAttribute("r", 4);
    reading.textContent = `${data.moment(clock)} · ${data.figure(value)}`;
  }
  svg.onpointermove = svg.onpointerdown = (event) => {
    const x = event.clientX - svg.getBoundingClientRect().left;
    const distance = (index) => Math.abs(scale.x(points[index].at) - x);
    choose(points.reduce((best, _, index) => (distance(index) < distance(best) ? index : best), 0));
  };
  frame.onkeydown = (event) => {
    const index = { ArrowLeft: chosen - 1, ArrowRight: chosen + 1, Home: 0, End: Infinity }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    choose(index);
  };
  new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.width) return;
    scale = draw(svg, data, contentRect.width);
    svg.append(marker);
    if (chosen >= 0) choose(chosen);
  }).observe(frame);
  return frame;
}

function described(points, locale, grain) {
  const values = Float64Array.from(points, (point) => point.value).sort();
  const [low, high] = [values[0], values.at(-1)];
  const steps = Float64Array.from(points.slice(1), (point, at) => point.at - points[at].at).filter(Boolean).sort();
  const onOff = !grain && values.every((value) => value === 0 || value === 1);
  const daily = points.every((point) => point.clock % DAY === 0);
  const dates = (options) => new Intl.DateTimeFormat(locale, { timeZone: "UTC", ...options }).format;
  const number = new Intl.NumberFormat(locale, { maximumSignificantDigits: grain ? 7 : 12, useGrouping: false }).format;
  const years = points.at(-1).at - points[0].at > 300 * DAY;
  const monthly = GRAINS[grain] > GRAINS.week && dates({ month: grain === "year" ? undefined : "short", year: "numeric" });
  return {
    ...{ points, low, high, onOff, daily, monthly },
    // On an axis that starts at the lowest count, that count would read as none.
    counts: Boolean(grain) && low > 0 && values.every(Number.isInteger),
    usual: GRAINS[grain] ?? steps[(steps.length - 1) >> 1],
    figure: (value) => (onOff ? say(value ? "on" : "off") : number(value)),
    moment: monthly || dates({ dateStyle: "medium", timeStyle: daily ? undefined : "short" }),
    day: monthly || dates({ day: "numeric", month: "short", year: years ? "2-digit" : undefined }),
    time: dates({ timeStyle: "short" }),
  };
}

function draw(svg, data, width) {
  const { points } = data;
  const levels = data.onOff ? [0, 1] : valueTicks(data.counts ? 0 : data.low, data.high);
  const left = 12 + LETTER * Math.max(...levels.map((level) => data.figure(level).length));
  const [right, floor] = [width - RIGHT, svg.getAttribute("height") - BOTTOM];
  const x = linear(points[0].at, points.at(-1).at, left, right);
  const y = linear(levels[0], levels.at(-1), floor, TOP);
  const offset = points[0].clock - points[0].at;
  const times = data.monthly
    ? spread(points.map((point) => point.clock), (time) => x(time - offset), 70)
    : timeTicks(points[0].clock, points.at(-1).at + offset, (right - left) / 56, data.daily ? DAY : 0);
  const runs = unbroken(points, GAP * data.usual);
  const line = (run) =>
    run
      .map(({ at, value }) => [x(at).toFixed(1), y(value).toFixed(1)])
      .map(([h, v], index) => (!index ? `M${h} ${v}h0` : data.onOff ? `H${h}V${v}` : `L${h} ${v}`))
      .join("");
  const dotted = points.length <= FEW ? points.map((point) => [point]) : runs.filter((run) => run.length === 1);
  const label = (time) => (time % DAY ? data.time(time) : data.day(time));
  const area = (run) => `${line(run)}V${floor}H${x(run[0].at)}Z`;
  svg.replaceChildren(
    ...levels.flatMap((level) => [
      shape("path", { class: "grid", d: `M${left} ${y(level)}H${right}` }),
      shape("text", { x: left - 8, y: y(level) + 4, "text-anchor": "end" }, data.figure(level)),
    ]),
    ...times.flatMap((time) => [
      shape("path", { class: "grid", d: `M${x(time - offset)} ${floor}v6` }),
      shape("text", { x: x(time - offset), y: floor + 20, "text-anchor": "middle" }, label(time)),
    ]),
    shape("path", { class: "area", d: data.onOff ? runs.map(area).join("") : "" }),
    shape("path", { class: "line", d: runs.map(line).join("") }),
    shape("path", { class: "dots", d: dotted.map(line).join("") }),
  );
  return { x, y };
}

const linear = (low, high, from, to) => (value) =>
  from + (to - from) * (high === low ? 0.5 : (value - low) / (high - low));

function unbroken(points, longest) {
  const runs = [];
  points.forEach((point, index) => {
    if (!index || point.at - points[index - 1].at > longest) runs.push([]);
    runs.at(-1).push(point);
  });
  return runs;
}
