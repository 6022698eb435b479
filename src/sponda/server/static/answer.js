// What stands under a question: the answer with whatever it offers to do next, or why there is none.

import { chart } from "./chart.js";
import { button, element } from "./dom.js";
import { parts } from "./parts.js";
import { markdown, plain, visible } from "./prose.js";
import { section } from "./section.js";
import { has, phrase, worded } from "./texts.js";
import { trace } from "./trace.js";
import { approval, beforeAsking, inWords } from "./writes.js";

/** The nodes of a whole answer. `send` sends the user's next message, and `writes` are those asked for so far. */
export function answer({ text, extra, finish }, send, writes, retry) {
  const cut = finish === "length" && element("p", { class: "note" }, phrase("cut_off"));
  if (!extra) return [...markdown(text), cut];
  const said = extra.approval ? beforeAsking(visible(text), extra.approval.heading) : visible(text);
  return [
    parts(extra.parts, extra.lang, send),
    ...body(withoutChoices(said, extra.choices), extra, writes),
    extra.chart && chart(extra.chart, extra.lang),
    cut,
    extra.approval && approval(extra.approval, extra.lang, send),
    !extra.approval && extra.choices.length && choices(extra.choices, extra.lang, send),
    retry,
    extra.trace && trace(extra.trace),
  ];
}

/** A question lists its readings, which the buttons do in its place. */
const withoutChoices = (text, offered) =>
  text
    .split("\n")
    .filter((line) => !(line.startsWith("- ") && offered.includes(line.slice(2))))
    .join("\n");

/** Each section in the place of its text, so that nothing said around them is lost. */
function body(text, { lang, sections, trace }, writes) {
  const words = (part) => (trace?.path === "chat" ? markdown(part) : [plain(inWords(part, writes))].filter(Boolean));
  const spoken = (part) => words(part).map((node) => Object.assign(node, { lang }));
  const nodes = [];
  let rest = text;
  for (const each of sections) {
    const at = rest.indexOf(each.text.trimEnd());
    if (at < 0) continue;
    const said = { ...each, headline: inWords(each.headline, writes), text: inWords(each.text, writes) };
    nodes.push(...spoken(rest.slice(0, at)), section(said, lang));
    rest = rest.slice(at + each.text.trimEnd().length);
  }
  return [...nodes, ...spoken(rest)];
}

function choices(texts, lang, send) {
  const buttons = texts.map((text) => button({ lang }, () => send(text), text));
  return worded(element("fieldset", { class: "actions" }, buttons), "choices", {}, "label");
}

export function problem(failure, offer) {
  const key = has(`error_${failure.kind}`) ? `error_${failure.kind}` : "error_other";
  const detail = failure.message && element("p", { class: "note" }, failure.message);
  const words = element("div", { role: "alert" }, element("p", {}, phrase(key)), detail);
  return element("div", { class: "problem" }, words, offer);
}

export const again = (retry, key = "retry") => element("fieldset", { class: "actions" }, button({}, retry, phrase(key)));
