// The read-back of a query as parts that can be removed or changed. The server checks each edit before it answers.

import { button, element } from "./dom.js";
import { phrase, say, worded } from "./texts.js";

const FEW = 12; // options that are shown as buttons

export function parts(all, lang, send) {
  if (!all.some((part) => part.removable || isChangeable(part))) return null;
  const editor = element("div", { class: "editor", hidden: "" });
  let opener = null;

  /** Without `change` the part is removed. */
  function edit(part, label, change) {
    const wanted = all
      .filter((each) => change || each !== part)
      .map((each) => ({ ...bare(each), ...(each === part && { ...change, changed: true }) }));
    show(null);
    send(`[edit]${JSON.stringify({ version: 1, lang, parts: wanted })}`, { label, edit: true });
  }

  function show(pressed, part) {
    opener?.setAttribute("aria-expanded", false);
    opener = pressed === opener ? null : pressed;
    opener?.setAttribute("aria-expanded", true);
    editor.hidden = !opener;
    const choose = (text, change) => edit(part, say("changing", { part: part.text, to: text }), change);
    editor.replaceChildren(...(opener ? alternatives(part, lang, choose) : []));
    editor.querySelector("button, input, select")?.focus();
  }

  function chip(part) {
    const text = element("span", { lang }, part.text);
    const change = button({ class: "change", "aria-expanded": false }, () => show(change, part), text.cloneNode(true));
    const remove = button({ class: "remove" }, () => edit(part, say("remove", { part: part.text })), "×");
    return element(
      "li",
      {},
      isChangeable(part) ? worded(change, "change", { part: part.text }, "label") : text,
      part.removable && worded(remove, "remove", { part: part.text }, "label"),
    );
  }

  editor.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    opener.focus();
    show(null);
  };
  const chips = element("ul", {}, all.filter((part) => part.text).map(chip));
  return worded(element("fieldset", { class: "parts" }, chips, editor), "parts", {}, "label");
}

const bare = ({ kind, slot, value, said }) => ({ kind, slot, value, said });

const isChangeable = (part) => part.options.length > 0 || Boolean(part.typed);

function alternatives({ options, typed, form }, lang, choose) {
  const pick = ({ text, value, said }) => choose(text, { value, said });
  const type = (value) => choose(value, { value, said: form, typed });
  if (options.length > FEW) {
    const list = element("select", { lang }, options.map(({ text }) => element("option", {}, text)));
    return [entry(list, "new_value", () => pick(options[list.selectedIndex]))];
  }
  if (!typed) return options.map((option) => button({ lang }, () => pick(option), option.text));
  const kind = typed === "number" ? { type: "number", step: "any" } : { type: "text", maxlength: 200 };
  const input = element("input", { ...kind, required: "", autocomplete: "off" });
  // In the answer's language, since they become words of the question.
  const usual = typed === "period" ? say("periods", {}, lang).split("|") : [];
  return [
    ...usual.map((text) => button({ lang }, () => type(text), text)),
    entry(input, typed === "period" ? "new_period" : "new_value", () => type(input.value.trim())),
  ];
}

function entry(control, label, apply) {
  const form = element("form", {}, element("label", {}, phrase(label), control), element("button", {}, phrase("apply")));
  form.onsubmit = (event) => {
    event.preventDefault();
    apply();
  };
  return form;
}
