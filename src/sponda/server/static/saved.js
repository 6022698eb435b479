// The conversation as it is kept. Each tab has its own, and a new tab starts from a copy of the one last used.

import { needsKey } from "./key.js";
import { forGood, forTheTab } from "./store.js";

// One site may serve several assistants, each under its own path.
const [STORED, VERSION] = [`sponda.conversation${location.pathname}`, 1];
const SHIFT = 12 * 3600 * 1000; // how long the copy for a new tab lasts
const MOST_TURNS = 100;
const ROOMS = [2_000_000, 200_000, 20_000]; // characters; the smaller ones are for a store that is nearly full

/** `{turns, note}`, where `note` names the text that says what could not be brought back, or that it is old. */
export function load() {
  const [own, latest] = [forTheTab.get(STORED), lastUsed()];
  if (own === null && latest === null) return { turns: [] };
  if (own === null) forTheTab.set(STORED, latest);
  try {
    const { version, turns, cut } = JSON.parse(own ?? latest);
    const note = own === null ? "resumed" : cut && "earlier_lost";
    if (version === VERSION && turns.every(isSound)) return { turns, cut, note };
  } catch {
    // Said below.
  }
  return { turns: [], note: "saved_damaged" };
}

function lastUsed() {
  const text = forGood.get(STORED);
  try {
    if (Math.abs(Date.now() - JSON.parse(text).at) < SHIFT) return text;
  } catch {
    // There is none, or it has no age.
  }
  forGood.remove(STORED);
  return null;
}

const isSound = ({ text, label, reply }) =>
  [text, label, reply ? reply.text : ""].every((each) => typeof each === "string");

/** Whether the latest turn, at least, was kept. `cut` says that earlier ones are already lost. */
export function save(turns, cut) {
  // What a key protects must not outlive the key, which ends with its tab.
  if (turns.length && !needsKey()) saveIn(forGood, turns, cut);
  else forGood.remove(STORED);
  // An empty one too, or a reload would bring in another tab's.
  return saveIn(forTheTab, turns, cut) || !turns.length;
}

function saveIn(store, turns, cut) {
  const kept = ROOMS.some((room) => {
    const texts = fitting(turns.slice(-MOST_TURNS), room);
    const head = JSON.stringify({ version: VERSION, at: Date.now(), cut: cut || texts.length < turns.length });
    return (texts.length > 0 || !turns.length) && store.set(STORED, `${head.slice(0, -1)},"turns":[${texts}]}`);
  });
  if (!kept) store.remove(STORED);
  return kept;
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
