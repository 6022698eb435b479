// The page's own words, from texts.json. An element names its text in a data attribute, so it follows a switch.

import { element } from "./dom.js";
import { forGood } from "./store.js";

const TEXTS = await (await fetch(new URL("texts.json", import.meta.url))).json();
const STORED = "sponda.v1.language";
const TARGETS = { text: "textContent", label: "ariaLabel", placeholder: "placeholder" };

export const languages = Object.entries(TEXTS).map(([code, texts]) => [code, texts.name]);
export let language = [forGood.get(STORED), ...navigator.languages, "en"]
  .map((tag) => tag?.split("-")[0])
  .find((code) => Object.hasOwn(TEXTS, code));

export const has = (key) => Object.hasOwn(TEXTS[language], key);

export const say = (key, values = {}, lang = language) => TEXTS[lang][key].replace(/\{(\w+)\}/g, (_, name) => values[name]);

/** Gives `node` a text, or with `target` a label, that follows the language. */
export function worded(node, key, values = {}, target = "text") {
  Object.assign(node.dataset, { [target]: key, values: JSON.stringify(values) });
  node[TARGETS[target]] = say(key, values);
  return node;
}

export const phrase = (key, values) => worded(element("span"), key, values);

/** Those of `texts` that read as the page's language, or all of them if none does. */
export function inLanguage(texts) {
  const score = (text, code) => {
    const common = TEXTS[code].common_words.split(" ");
    return text.toLowerCase().split(/\P{L}+/u).filter((word) => common.includes(word)).length;
  };
  const others = Object.keys(TEXTS).filter((code) => code !== language);
  const own = texts.filter((text) => others.every((code) => score(text, language) > score(text, code)));
  return own.length ? own : texts;
}

export function translate() {
  document.documentElement.lang = language;
  for (const target of Object.keys(TARGETS)) {
    for (const node of document.querySelectorAll(`[data-${target}]`)) {
      worded(node, node.dataset[target], JSON.parse(node.dataset.values ?? "{}"), target);
    }
  }
}

export function switchTo(code) {
  language = code;
  forGood.set(STORED, code);
  translate();
}
