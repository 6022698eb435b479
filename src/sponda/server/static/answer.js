// What stands under a question: the answer with whatever it offers to do next, or why there is none.

import { button, element } from "./dom.js";
import { code, markdown, plain, visible } from "./prose.js";
import { section } from "./section.js";
import { has, phrase, worded } from "./texts.js";
import { trace } from "./trace.js";

/** The nodes of a whole answer. `send(text, {confirms})` sends the user's next message. */
export function answer({ text, extra, finish }, send) {
  const cut = finish === "length" && element("p", { class: "note" }, phrase("cut_off"));
  if (!extra) return [...markdown(text), cut];
  return [
    ...body(extra.approval ? beforeAsking(visible(text), extra.approval.heading) : visible(text), extra),
    cut,
    extra.approval && approval(extra.approval, send),
    !extra.approval && extra.choices.length && choices(extra.choices, send),
    extra.trace && trace(extra.trace),
  ];
}

/** The text ends by asking for approval in words, which the approval box does in its place. */
function beforeAsking(text, heading) {
  const lines = text.split("\n");
  const at = lines.lastIndexOf(heading);
  return at < 0 ? text : lines.slice(0, at).join("\n");
}

/** Each section in the place of its text, so that nothing said around them is lost. */
function body(text, { lang, sections, trace }) {
  const words = (part) => (trace?.path === "chat" ? markdown(part) : [plain(part)].filter(Boolean));
  const spoken = (part) => words(part).map((node) => Object.assign(node, { lang }));
  const nodes = [];
  let rest = text;
  for (const each of sections) {
    const at = rest.indexOf(each.text.trimEnd());
    if (at < 0) continue;
    nodes.push(...spoken(rest.slice(0, at)), section(each, lang));
    rest = rest.slice(at + each.text.trimEnd().length);
  }
  return [...nodes, ...spoken(rest)];
}

function choices(texts, send) {
  const buttons = texts.map((text) => button({}, () => send(text), text));
  return worded(element("fieldset", { class: "actions" }, buttons), "choices", {}, "label");
}

function approval({ heading, writes, more, yes, no }, send) {
  return element(
    "fieldset",
    { class: "approval" },
    element("legend", {}, phrase("approval")),
    element("p", {}, heading),
    writes.map(write),
    more && element("p", {}, more),
    element(
      "div",
      { class: "actions" },
      button({ class: "primary" }, () => send(yes, { confirms: true }), phrase("confirm")),
      button({}, () => send(no), phrase("decline")),
    ),
  );
}

/** In words, and the exact call beneath. A preview of several lines may be a diff, whose columns matter. */
function write({ preview, call }) {
  const words = preview && (preview.includes("\n") ? code(preview) : element("p", {}, preview));
  return element("div", { class: "write" }, words, code(call));
}

export function problem(failure, retry) {
  const key = has(`error_${failure.kind}`) ? `error_${failure.kind}` : "error_other";
  const detail = failure.message && element("p", { class: "note" }, failure.message);
  const words = element("div", { role: "alert" }, element("p", {}, phrase(key)), detail);
  return element("div", { class: "problem" }, words, again(retry));
}

export const again = (retry) => element("fieldset", { class: "actions" }, button({}, retry, phrase("retry")));
