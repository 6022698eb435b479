// The API key: asked for in a dialog, and kept for as long as the tab lives.

import { byId } from "./dom.js";
import { forTheTab } from "./store.js";
import { worded } from "./texts.js";

const STORED = "sponda.v1.key";

let needed = false;

/** Also while a key is asked for, or was not given. */
export const needsKey = () => needed || Boolean(forTheTab.get(STORED));

export function authorization() {
  const key = forTheTab.get(STORED);
  return key ? { Authorization: `Bearer ${key}` } : {};
}

/** Resolves to whether the user gave a key. */
export async function askForKey() {
  needed = true;
  const dialog = byId("key");
  const input = dialog.querySelector("input");
  worded(byId("key-why"), forTheTab.get(STORED) ? "key_wrong" : "key_needed");
  forTheTab.remove(STORED);
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (dialog.returnValue) forTheTab.set(STORED, input.value.trim());
  input.value = "";
  return Boolean(dialog.returnValue);
}
