// Sends what is typed in the editor to the draft, so that faults, the plot and the other tabs follow it.

import { refresh, send } from "./page.js";

/** How long typing must pause before it is sent, in milliseconds. */
const PAUSE = 350;

const form = /** @type {HTMLFormElement | null} */ (document.querySelector("form[data-autosave]"));
/** The names of the fields that this page sends: those edited in it, and the version that it shows. */
const namesToSend = new Set(["base"]);
let edits = 0;
let editsSent = 0;
let timer = 0;
/** Requests go one at a time, so that an older one cannot overtake a newer. */
let queue = Promise.resolve();

/** Reports whether something has been typed that Omen does not have. */
export function isBehind() {
  return editsSent < edits;
}

/**
 * Returns what a form is to send. The editor leaves out its untouched fields, which would undo another window's edits.
 * @param {HTMLFormElement} sender
 */
export function fieldsOf(sender) {
  const fields = new FormData(sender);
  for (const name of new Set(fields.keys())) {
    if (sender === form && !namesToSend.has(name)) {
      fields.delete(name);
    }
  }
  return fields;
}

/** Sends any edits now. */
export function flush() {
  clearTimeout(timer);
  queue = queue.then(async () => {
    const sending = edits;
    if (form && isBehind() && (await send(form, fieldsOf(form)))) {
      editsSent = sending;
      await refresh();
    }
  });
  return queue;
}

form?.addEventListener("input", (event) => {
  const input = /** @type {HTMLInputElement} */ (event.target);
  if (input.type === "file") {
    return;
  }
  namesToSend.add(input.name);
  edits++;
  clearTimeout(timer);
  timer = setTimeout(flush, PAUSE);
});

document.addEventListener("click", async (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (link && isBehind() && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    await flush();
    location.assign(link.href);
  }
});

addEventListener("beforeunload", (event) => {
  if (isBehind()) {
    event.preventDefault();
  }
});
