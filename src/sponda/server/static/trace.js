// "How I got this": the trace of an answer, folded away.

import { element } from "./dom.js";
import { code } from "./prose.js";
import { has, language, phrase } from "./texts.js";

export function trace({ intent, path, calls, seconds, events }) {
  const steps = events.map(({ stage, text }) => element("li", {}, element("b", {}, stage), " ", text));
  const entries = {
    method: has(`path_${path}`) ? phrase(`path_${path}`) : path,
    intent,
    calls: calls.length && calls.map(code),
    steps: steps.length && element("ol", { lang: "en" }, steps),
    time: `${seconds.toLocaleString(language, { maximumSignificantDigits: 2 })} s`,
  };
  const list = Object.entries(entries)
    .filter(([, value]) => value)
    .flatMap(([key, value]) => [element("dt", {}, phrase(key)), element("dd", {}, value)]);
  return element("details", { class: "trace" }, element("summary", {}, phrase("how")), element("dl", {}, list));
}
