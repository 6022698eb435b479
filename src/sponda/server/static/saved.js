// The conversation as it is kept across a reload. Each tab has its own, so no tab can overwrite another's.

import { forTheTab } from "./store.js";

const [STORED, VERSION] = ["sponda.conversation", 1];
const MOST_TURNS = 100;
const ROOMS = [2_000_000, 200_000, 20_000]; // characters; the smaller ones are for a store that is nearly full

/** `{turns, note}`, where `note` names the text that says what could not be brought back. */
export function load() {
  const text = forTheTab.get(STORED);
  if (text === null) return { turns: [] };
  try {
    const { version, turns, cut } = JSON.parse(text);
    if (version === VERSION && turns.every(isSound)) return { turns, note: cut && "earlier_lost" };
  } catch {
    // Said below.
  }
  return { turns: [], note: "saved_damaged" };
}

const isSound = ({ text, label, reply }) =>
  [text, label, reply ? reply.text : ""].every((each) => typeof each === "string");

/** Whether the latest turn, at least, was kept. `cut` says that earlier ones are already lost. */
export function save(turns, cut) {
  const kept = ROOMS.some((room) => {
    const texts = fitting(turns.slice(-MOST_TURNS), room);
    const head = JSON.stringify({ version: VERSION, cut: cut || texts.length < turns.length }).slice(0, -1);
    return texts.length > 0 && forTheTab.set(STORED, `${head},"turns":[${texts}]}`);
  });
  if (!kept) forTheTab.remove(STORED);
  return kept || !turns.length;
}

/** The latest turns as JSON. Words come first, and whole tables take the room that is left. */
function fitting(turns, room) {
  const latest = turns.toReversed();
  const texts = [];
  for (const text of latest.map((turn) => JSON.stringify(withoutData(turn)))) {
    if (text.length > room) break;
    room -= text.length;
    texts.push(text);
  }
  for (const [at, brief] of texts.entries()) {
    const whole = JSON.stringify(latest[at]);
    if (whole.length - brief.length > room) break;
    room -= whole.length - brief.length;
    texts[at] = whole;
  }
  return texts.reverse();
}

/** A table keeps its `total`, so that the rows that the answer lists are not taken for all. */
function withoutData(turn) {
  const extra = turn.reply?.extra;
  if (!extra) return turn;
  const sections = extra.sections.map((each) => ({
    ...each,
    series: [],
    charts: each.charts.filter((chart) => chart.kind !== "line"),
    table: { ...each.table, rows: [], texts: [] },
  }));
  return { ...turn, reply: { ...turn.reply, extra: { ...extra, sections } } };
}
