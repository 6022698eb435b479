// The conversation, which lives here alone: the server keeps none, and is sent the latest messages each time.

import { again, answer, problem } from "./answer.js";
import { complete } from "./api.js";
import { byId, element } from "./dom.js";
import { markdown, visible } from "./prose.js";
import { load, save } from "./saved.js";
import { phrase, say, worded } from "./texts.js";
import { inWords } from "./writes.js";

const REMEMBERED = 10; // turns
const SPOKEN = 600; // characters of an answer that a screen reader reads out unasked

/**
 * A turn is `{text, label, edit, reply, doubt}`: the message, its heading, whether it edits the answer before, the
 * server's reply once there is one, and whether an attempt that was cut short may have confirmed a write.
 */
export class Conversation {
  #turns = [];
  #articles = new WeakMap();
  #running = null;
  #cut = false;

  /** `ready()` resolves once a question can be sent. `onBusy(busy)` is told when an answer starts and ends. */
  constructor(ready, onBusy) {
    Object.assign(this, { ready, onBusy });
  }

  get busy() {
    return this.#running !== null;
  }

  stop() {
    this.#running?.abort();
  }

  clear() {
    this.stop();
    [this.#turns, this.#cut] = [[], false];
    byId("turns").replaceChildren();
    byId("lost").hidden = true;
    this.#save();
  }

  /** Shows what was kept. It sends nothing: whatever was under way waits for a retry. */
  restore() {
    let { turns, cut, note } = load();
    this.#cut = Boolean(cut);
    try {
      for (const turn of turns) {
        this.#add(turn);
        if (turn.reply) this.#showReply(turn);
        else this.#show(turn, element("p", { class: "note" }, phrase("unanswered")), ...this.#retry(turn));
      }
    } catch {
      this.clear();
      note = "saved_damaged";
    }
    if (note) worded(byId("lost"), note).hidden = false;
    this.#offerLatest();
    byId("turns").lastChild?.scrollIntoView();
  }

  send = (text, { label = text, edit = false } = {}) => {
    if (this.busy) return;
    const turn = { text, label, edit };
    this.#add(turn).scrollIntoView();
    this.#ask(turn);
  };

  #add(turn) {
    const heading = element("h2", { class: "question" }, turn.label);
    this.#turns.push(turn);
    this.#articles.set(turn, element("article", {}, heading, element("div", { class: "answer" })));
    return byId("turns").appendChild(this.#articles.get(turn));
  }

  /** The turns that the server is told of, up to `end`. An edit that became no question is not among them. */
  #told(end) {
    const told = this.#turns.slice(0, end).filter((turn) => turn.reply && !turn.edit);
    return told.slice(Math.max(0, told.findLastIndex((turn) => turn.reply.extra?.afresh))).slice(-REMEMBERED);
  }

  #before(turn) {
    return this.#told(this.#turns.indexOf(turn));
  }

  async #ask(turn) {
    if (this.busy) return;
    const { signal } = (this.#running = new AbortController());
    const before = this.#before(turn);
    const messages = before.flatMap(({ text, reply }) => [user(text), { role: "assistant", content: reply.text }]);
    const [asking, doubted] = [before.at(-1)?.reply.extra?.approval, turn.doubt];
    let partial = [];
    // Saved before it is sent, for a reload that comes in between.
    Object.assign(turn, { reply: undefined, doubt: Boolean(asking) && turn.text !== asking.no });
    this.#save();
    this.#offerLatest();
    this.onBusy(true);
    this.#show(turn, element("p", { class: "working" }, phrase("working")));
    announce(say("working"));
    try {
      const onText = (text) => this.#show(turn, ...(partial = markdown(visible(text))));
      await this.ready();
      const reply = await complete([...messages, user(turn.text)], onText, signal);
      const asked = reply.extra?.asked;
      Object.assign(turn, { reply, doubt: doubted && !reply.extra?.trace.calls.length });
      if (asked) Object.assign(turn, { text: asked, label: asked, edit: false });
      this.#showReply(turn);
      announce(inWords(visible(reply.text), this.#writes()).slice(0, SPOKEN));
    } catch (failure) {
      const [doubt, offer] = this.#retry(turn);
      turn.reply = undefined;
      if (signal.aborted) this.#show(turn, ...partial, element("p", { class: "note" }, phrase("stopped")), doubt, offer);
      else this.#show(turn, ...partial, doubt, problem(failure, offer));
      announce(signal.aborted && this.#turns.includes(turn) ? say("stopped") : "");
    } finally {
      this.#running = null;
      this.#save();
      this.#offerLatest();
      this.onBusy(false);
    }
  }

  /** A confirmation that is sent again carries the same token, which the server honours only once. */
  #retry(turn) {
    return [turn.doubt && element("p", {}, phrase("maybe_done")), again(() => this.#ask(turn))];
  }

  #showReply(turn) {
    const { reply } = turn;
    const [doubt, retry] = this.#retry(turn);
    const order = this.#before(turn).at(-1);
    // The approval is spent. The order is given anew, and so has to be confirmed anew.
    const offer = reply.extra?.confirmed && order ? again(() => this.send(order.text), "ask_again") : retry;
    this.#show(turn, doubt, ...answer(reply, this.send, this.#writes(), reply.extra?.failed && offer));
    const [heading, place] = this.#articles.get(turn).children;
    heading.textContent = turn.label;
    place.classList.toggle("failed", Boolean(reply.extra?.failed));
  }

  #show(turn, ...nodes) {
    const place = this.#articles.get(turn).lastChild;
    place.classList.remove("failed");
    place.replaceChildren(...nodes.filter(Boolean));
  }

  #writes() {
    return this.#turns.flatMap(({ reply }) => reply?.extra?.approval?.writes ?? reply?.extra?.withheld ?? []);
  }

  /** Choices, approvals and retries belong to the latest turn, and parts to the latest answer that still stands. */
  #offerLatest() {
    const [latest, standing] = [this.#turns.at(-1), this.#told().at(-1)];
    for (const turn of this.#turns) {
      for (const offer of this.#articles.get(turn).querySelectorAll("fieldset")) {
        offer.disabled = this.busy || turn !== (offer.classList.contains("parts") ? standing : latest);
      }
    }
  }

  #save() {
    byId("unsaved").hidden = save(this.#turns, this.#cut);
  }
}

const user = (content) => ({ role: "user", content });

function announce(text) {
  byId("spoken").textContent = text;
}
