// Wires the page's fixed controls to the conversation.

import { again, problem } from "./answer.js";
import { about } from "./api.js";
import { Conversation } from "./conversation.js";
import { button, byId, element } from "./dom.js";
import { inLanguage, language, languages, switchTo, translate, worded } from "./texts.js";

const MOST_EXAMPLES = 4;
const question = byId("question");
const conversation = new Conversation(ready, showBusy);
let served = null;
let examples = [];

/** Resolves once the server has answered. The first call that succeeds fills in the welcome. */
function ready() {
  served ??= about().then(welcome, (failure) => {
    served = null;
    byId("examples").replaceChildren(problem(failure, again(introduce)));
    throw failure;
  });
  return served;
}

function introduce() {
  ready().catch(() => {}); // already shown in the welcome
}

function welcome(assistant) {
  byId("name").textContent = assistant?.name === "Sponda" ? "" : assistant?.name;
  worded(byId("scope"), !assistant ? "scope_model" : assistant.writes ? "scope_writes" : "scope_reads");
  examples = assistant?.examples ?? [];
  showExamples();
}

function showExamples() {
  const shown = inLanguage(examples).slice(0, MOST_EXAMPLES);
  byId("examples").replaceChildren(...shown.map((text) => button({}, () => conversation.send(text), text)));
}

function showBusy(busy) {
  const stopping = document.activeElement === byId("stop");
  byId("send").hidden = busy;
  byId("stop").hidden = !busy;
  if (busy || stopping) readyToType();
}

/** The pressed button is gone or disabled. On a touch screen, focus would raise the keyboard over the answer. */
function readyToType() {
  if (!matchMedia("(pointer: coarse)").matches) question.focus();
}

byId("composer").onsubmit = (event) => {
  event.preventDefault();
  const text = question.value.trim();
  if (!text || conversation.busy) return;
  question.value = "";
  conversation.send(text);
};
question.onkeydown = (event) => {
  if (event.key === "Escape") conversation.stop();
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("composer").requestSubmit();
};
// The second click of a double click on Send lands here.
byId("stop").onclick = (event) => event.detail < 2 && conversation.stop();
byId("new").onclick = () => {
  conversation.clear();
  readyToType();
};
byId("language").append(...languages.map(([code, name]) => element("option", { value: code, lang: code }, name)));
byId("language").value = language;
byId("language").onchange = (event) => {
  switchTo(event.target.value);
  if (served) showExamples();
};

translate();
conversation.restore();
readyToType();
introduce();
