// Talking to the server. Addresses are relative, so the page also works under a proxy's prefix.

import { askForKey, authorization } from "./key.js";

/** `kind` is an HTTP status, "offline", "broken" or "other". The message is the server's own, if it gave one. */
export class Failure extends Error {
  constructor(kind, message = "") {
    super(message);
    this.kind = kind;
  }
}

/** The assistant's description, or null without a toolkit. */
export function about() {
  return request("v1/assistant").then(
    (response) => response.json(),
    (failure) => (failure.kind === 404 ? null : Promise.reject(failure)),
  );
}

/** Streams one answer. `onText` is given all the text so far. */
export async function complete(messages, onText, signal) {
  // Under its own name the assistant writes Markdown. The page draws from the plain text.
  const body = JSON.stringify({ model: "sponda", messages, stream: true });
  const response = await request("v1/chat/completions", { method: "POST", body, signal });
  const reply = { text: "", extra: null, finish: null };
  for await (const data of events(response.body)) {
    if (data === "[DONE]") break;
    const chunk = JSON.parse(data);
    if (chunk.error) throw new Failure("other", chunk.error.message);
    const choice = chunk.choices?.[0];
    reply.extra = chunk.sponda ?? reply.extra;
    reply.finish = choice?.finish_reason ?? reply.finish;
    if (choice?.delta?.content) onText((reply.text += choice.delta.content));
  }
  if (!reply.finish) throw new Failure("broken");
  return reply;
}

async function request(path, options = {}) {
  for (;;) {
    const headers = { "Content-Type": "application/json", ...authorization() };
    const response = await fetch(path, { ...options, headers }).catch(() => Promise.reject(new Failure("offline")));
    if (response.ok) return response;
    if (response.status === 401 && (await askForKey())) continue;
    const envelope = await response.json().catch(() => null);
    throw new Failure(response.status, envelope?.error?.message);
  }
}

async function* events(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let line = "";
  for (;;) {
    const { done, value } = await reader.read().catch(() => Promise.reject(new Failure("broken")));
    if (done) return;
    const [rest, ...starts] = value.split("\n");
    line += rest;
    for (const start of starts) {
      if (line.startsWith("data:")) yield line.slice(5).trim();
      line = start;
    }
  }
}
