// The Try tab: sends a message, and shows the reply as it is written.

import { refresh, send } from "./page.js";

/** @typedef {{kind: "speaker" | "words" | "trace" | "failure", text: string}} TurnEvent */

/**
 * Adds a line to the chat, and returns the element for its words.
 * @param {string} kind
 * @param {string} [speaker]
 */
function addLine(kind, speaker) {
  const line = document.createElement("div");
  line.className = `line ${kind}`;
  if (speaker) {
    line.appendChild(document.createElement("b")).textContent = speaker;
  }
  const words = line.appendChild(document.createElement("p"));
  words.className = kind === "trace" ? "" : "text";
  document.querySelector("#chat > .empty")?.remove();
  document.getElementById("chat")?.append(line);
  return words;
}

/**
 * Yields the events of a response in JSON Lines.
 * @param {Response} response
 * @returns {AsyncGenerator<TurnEvent>}
 */
async function* eventsOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (unread + chunk.value).split("\n");
    unread = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** @param {HTMLFormElement} form */
export async function say(form) {
  const input = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("text"));
  const text = input.value;
  const answered = send(form, new FormData(form));
  const ownWords = addLine("own");
  ownWords.textContent = text;
  input.value = "";
  const response = await answered;
  if (!response) {
    ownWords.parentElement?.remove();
    input.value = text + input.value;
    return;
  }
  let words;
  try {
    for await (const event of eventsOf(response)) {
      if (event.kind === "speaker") {
        words = addLine("reply", event.text);
      } else if (event.kind === "trace") {
        addLine("trace").textContent = event.text;
      } else {
        words?.replaceChildren(event.text);
      }
      form.scrollIntoView({ block: "nearest" });
    }
  } catch {
    // The stream has broken off. The refresh shows what is left, or that Omen has stopped.
  }
  await refresh();
  form.scrollIntoView({ block: "nearest" });
}

document.querySelector("#say textarea")?.addEventListener("keydown", (event) => {
  // Enter also confirms a word in Japanese input. Safari tells of that only by this key code.
  const IME_KEY_CODE = 229;
  if (event instanceof KeyboardEvent && event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== IME_KEY_CODE) {
    event.preventDefault();
    /** @type {HTMLTextAreaElement} */ (event.target).form?.requestSubmit();
  }
});
