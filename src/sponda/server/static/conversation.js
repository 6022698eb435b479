// The conversation, which lives here alone: the server keeps none, and is sent the latest messages each time.

import { again, answer, problem } from "./answer.js";
import { complete } from "./api.js";
import { byId, element } from "./dom.js";
import { markdown, visible } from "./prose.js";
import { phrase, say } from "./texts.js";

const REMEMBERED = 20; // messages
const SPOKEN = 600; // characters of an answer that a screen reader reads out unasked

export class Conversation {
  #history = [];
  #running = null;

  /** `model()` resolves to the name to ask for. `onBusy(busy)` is told when an answer starts and ends. */
  constructor(model, onBusy) {
    Object.assign(this, { model, onBusy });
  }

  get busy() {
    return this.#running !== null;
  }

  stop() {
    this.#running?.abort();
  }

  clear() {
    this.stop();
    this.#history = [];
    byId("turns").replaceChildren();
  }

  send = (text, { confirms = false } = {}) => {
    if (this.busy) return;
    const place = element("div", { class: "answer" });
    const turn = element("article", {}, element("h2", { class: "question" }, text), place);
    // Choices, approvals and retries belong to the latest answer only.
    for (const offer of byId("turns").querySelectorAll("fieldset")) offer.disabled = true;
    byId("turns").append(turn);
    this.#ask({ role: "user", content: text }, place, confirms);
    turn.scrollIntoView();
  };

  async #ask(question, place, confirms) {
    if (this.busy) return;
    const { signal } = (this.#running = new AbortController());
    const history = this.#history;
    const retry = () => this.#ask(question, place, confirms);
    const show = (...nodes) => place.replaceChildren(...nodes.filter(Boolean));
    let partial = [];
    this.onBusy(true);
    place.classList.remove("failed");
    show(element("p", { class: "working" }, phrase("working")));
    announce(say("working"));
    try {
      const onText = (text) => show(...(partial = markdown(visible(text))));
      const reply = await complete(await this.model(), [...history.slice(-REMEMBERED), question], onText, signal);
      show(...answer(reply, this.send));
      place.classList.toggle("failed", Boolean(reply.extra?.failed));
      history.push(question, { role: "assistant", content: reply.text });
      announce(visible(reply.text).slice(0, SPOKEN));
    } catch (failure) {
      const doubt = confirms && element("p", {}, phrase("maybe_done"));
      if (signal.aborted) show(...partial, element("p", { class: "note" }, phrase("stopped")), doubt, again(retry));
      else show(...partial, doubt, problem(failure, retry));
      announce(signal.aborted && place.isConnected ? say("stopped") : "");
    } finally {
      this.#running = null;
      this.onBusy(false);
    }
  }
}

function announce(text) {
  byId("spoken").textContent = text;
}
