// What the other scripts share: requests to Omen, messages, and live parts of a page.

/** How long a notice stays, and how often a running job is looked at, in milliseconds. */
const NOTICE_TIME = 4000;
const POLL_TIME = 1000;

/**
 * Shows a text in one of the two toasts, or hides the toast if the text is empty.
 * @param {"notice" | "alert"} id
 * @param {string} text
 */
export function toast(id, text) {
  document.getElementById(id)?.replaceChildren(text);
}

/** Hides the notice that the page came with, after a while. */
export function fadeNotice() {
  const text = document.getElementById("notice")?.textContent;
  setTimeout(() => {
    if (document.getElementById("notice")?.textContent === text) {
      toast("notice", "");
    }
  }, NOTICE_TIME);
}

/**
 * Sends a request. If it fails, the cause is shown and the page stays as it is.
 * @param {string} address
 * @param {RequestInit} [options]
 * @returns {Promise<Response | null>}
 */
export async function request(address, options) {
  try {
    const response = await fetch(address, { ...options, headers: { "Studio-Script": "1" } });
    if (response.ok) {
      return response;
    }
    toast("alert", (await response.text()).trim());
  } catch {
    toast("alert", document.body.dataset.offline ?? "");
  }
  return null;
}

/**
 * Sends some fields of a form as the browser would.
 * @param {HTMLFormElement} form
 * @param {FormData} fields
 */
export function send(form, fields) {
  const isUpload = form.enctype === "multipart/form-data";
  const body = isUpload ? fields : new URLSearchParams([...fields].map(([name, value]) => [name, String(value)]));
  toast("alert", "");
  return request(form.getAttribute("action") ?? location.pathname, { method: "POST", body });
}

/** Loads the page again, and changes only the parts marked data-live or data-grows. */
export async function refresh() {
  const response = await request(location.pathname + location.search);
  if (!response) {
    return;
  }
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const replacement = fresh.getElementById(part.id);
    if (replacement && replacement.innerHTML !== part.innerHTML) {
      replaceContent(part, replacement);
    }
  }
  for (const part of document.querySelectorAll("[data-grows]")) {
    addNewFields(part, fresh);
  }
  markFaults();
}

/**
 * Gives a part the fields that it has gained, such as one for a new need. Its other fields may be in use, and stay.
 * @param {Element} part
 * @param {Document} fresh
 */
function addNewFields(part, fresh) {
  for (const field of fresh.getElementById(part.id)?.querySelectorAll(":scope > .field") ?? []) {
    if (!document.getElementById(field.id)) {
      part.querySelector(":scope > .help")?.remove();
      part.append(field);
    }
  }
}

/**
 * Keeps the part itself, so that a screen reader tells of its change, and keeps the focus in it.
 * @param {Element} part
 * @param {Element} replacement
 */
function replaceContent(part, replacement) {
  const controls = () => [.../** @type {NodeListOf<HTMLElement>} */ (part.querySelectorAll("a, button"))];
  const focused = controls().findIndex((control) => control === document.activeElement);
  part.replaceChildren(...replacement.childNodes);
  part.toggleAttribute("data-poll", replacement.hasAttribute("data-poll"));
  controls()[focused]?.focus();
}

/** Marks each input that has a fault beneath it. */
export function markFaults() {
  for (const input of document.querySelectorAll("[aria-describedby^=fault-]")) {
    const fault = document.getElementById(input.getAttribute("aria-describedby") ?? "");
    input.setAttribute("aria-invalid", String(Boolean(fault?.textContent)));
  }
}

/** Refreshes the page for as long as a part of it is marked data-poll. */
export async function poll() {
  while (document.querySelector("[data-poll]")) {
    await new Promise((resolve) => setTimeout(resolve, POLL_TIME));
    await refresh();
  }
}
