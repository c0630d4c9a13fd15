// Sends forms without leaving the page, so that a refusal loses nothing that was typed.

import { fieldsOf, flush } from "./autosave.js";
import { say } from "./chat.js";
import { fadeNotice, markFaults, poll, send, toast } from "./page.js";

/**
 * Loads a page, even if only its fragment differs from this one's.
 * @param {string} address
 */
function load(address) {
  const next = new URL(address, location.href);
  if (next.pathname + next.search !== location.pathname + location.search) {
    location.assign(next);
    return;
  }
  history.replaceState(null, "", next);
  location.reload();
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function submit(form, button) {
  await flush();
  toast("notice", form.dataset.busy ?? "");
  const fields = fieldsOf(form);
  if (button instanceof HTMLButtonElement && button.name) {
    fields.append(button.name, button.value);
  }
  const next = (await send(form, fields))?.headers.get("Studio-Next");
  toast("notice", "");
  if (form.enctype === "multipart/form-data") {
    form.reset(); // Choosing the same file again would otherwise be no change, and send nothing.
  }
  if (next) {
    load(next);
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.method !== "post") {
    return;
  }
  event.preventDefault();
  const question = event.submitter?.dataset.confirm;
  if (form.ariaBusy === "true" || (question && !confirm(question))) {
    return;
  }
  form.ariaBusy = "true";
  try {
    await (form.matches("#say") ? say(form) : submit(form, event.submitter));
  } finally {
    form.ariaBusy = "false";
  }
});

document.addEventListener("change", (event) => {
  if (event.target instanceof HTMLInputElement && event.target.files?.length) {
    event.target.form?.requestSubmit();
  }
});

document.addEventListener("keydown", (event) => {
  const save = document.getElementById("save");
  if (save && event.key === "s" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    save.click();
  }
});

/**
 * Lets a file be dropped anywhere on the page.
 * @param {HTMLInputElement} input
 */
function acceptDrops(input) {
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    if (event.dataTransfer?.files.length) {
      event.preventDefault();
      input.files = event.dataTransfer.files;
      input.form?.requestSubmit();
    }
  });
}

/** Puts the cursor in the field that the address leads to: a new item, or a fault. */
function focusTarget() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  const input = target?.querySelector("input:not([type=hidden]), textarea, select");
  if (input instanceof HTMLElement && target?.id.startsWith("at-")) {
    input.focus();
  }
}

const dropInput = document.querySelector("[data-drop] input");
if (dropInput instanceof HTMLInputElement) {
  acceptDrops(dropInput);
}
addEventListener("hashchange", focusTarget);
addEventListener("load", focusTarget);
markFaults();
fadeNotice();
poll();
