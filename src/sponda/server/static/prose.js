// An answer's text. Of Markdown only code and bold are read: no link or image can come from a model.

import { element } from "./dom.js";

const TOKEN = "[approval:";

/** `text` without the approval token on its last line, which may have only begun to arrive. */
export function visible(text) {
  const whole = text.trimEnd();
  const start = whole.lastIndexOf("\n") + 1;
  const last = whole.slice(start);
  return last.startsWith(TOKEN) || TOKEN.startsWith(last) ? whole.slice(0, start).trimEnd() : whole;
}

export const plain = (text) => text.trim() && element("p", {}, text.trim());

export function markdown(text) {
  return text
    .split(/^```.*\n?/m)
    .map((block, at) => block.trim() && (at % 2 ? code(block) : element("p", {}, inline(block.trim()))))
    .filter(Boolean);
}

export const code = (text) => element("pre", {}, text.trimEnd());

function inline(text) {
  return text.split(/(`[^`\n]+`|\*\*[^*\n]+\*\*)/).map((part, at) => {
    if (at % 2 === 0) return part;
    return part[0] === "`" ? element("code", {}, part.slice(1, -1)) : element("strong", {}, part.slice(2, -2));
  });
}
