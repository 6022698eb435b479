// A write as its user reads it: what will change, in words. The exact call is there for whoever wants it.

import { button, element } from "./dom.js";
import { code } from "./prose.js";
import { phrase } from "./texts.js";

/** `text` with each of the calls of `writes` said in words. A preview of several lines is named by its first. */
export const inWords = (text, writes) =>
  writes.reduceRight((said, { call, preview }) => said.replaceAll(call, () => quoted(preview.split("\n")[0])), text);

const quoted = (text) => `“${text.replaceAll("“", "‘").replaceAll("”", "’")}”`;

/** The text ends by asking for approval in words, which the approval box does in its place. */
export function beforeAsking(text, heading) {
  const lines = text.split("\n");
  const at = lines.lastIndexOf(heading);
  return at < 0 ? text : lines.slice(0, at).join("\n");
}

export function approval({ heading, writes, more, yes, no }, lang, send) {
  return element(
    "fieldset",
    { class: "approval" },
    element("legend", {}, phrase("approval")),
    element("p", { lang }, heading),
    // A preview of several lines may be a diff, whose columns matter.
    writes.map(({ preview }) => (preview.includes("\n") ? code(preview) : element("p", { class: "write", lang }, preview))),
    more && element("p", { lang }, more),
    element("details", {}, element("summary", {}, phrase("exact_calls")), writes.map(({ call }) => code(call))),
    element(
      "div",
      { class: "actions" },
      button({ class: "primary" }, () => send(yes), phrase("confirm")),
      button({}, () => send(no), phrase("decline")),
    ),
  );
}
