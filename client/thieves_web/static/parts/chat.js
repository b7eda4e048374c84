/** The chat of a race, or of an event. */

import { MAX_CHAT } from "../protocol/generated.js";
import { h, submitted } from "./dom.js";
import { button, person, tool } from "./widgets.js";

/** @import {App} from "../app.js" */

let muted = false;
/** The last line that has been in view. @type {Wire.Chat | undefined} */
let seen;

export function toggleMute() {
  muted = !muted;
  return muted;
}

/** @param {App} app */
const linesOf = (app) => (muted ? [] : [...app.client.state.chat.values()]);

/** @param {KeyboardEvent} event */
function leaveOnEscape({ key, target }) {
  if (key === "Escape") /** @type {HTMLElement} */ (target).blur();
}

/** In plain text, these marks let each piece run in its own direction. @param {string} text */
const isolated = (text) => `\u2068${text}\u2069`;

/** @param {App} app @param {boolean} [event] for the event's own chat, rather than the race's */
export function chat(app, event = false) {
  const say = submitted(async ({ text }, form) => {
    if (!text.trim()) return;
    form.reset();
    const input = /** @type {HTMLInputElement} */ (form.elements[0]);
    // A line that is refused comes back, to be sent again.
    if (!(await app.send({ type: "say", text, event }))) input.value ||= text;
  });
  const said = event && !muted ? [...app.client.state.eventChat.values()] : linesOf(app);
  const lines = said.map((line) =>
    h("p", { key: line.number }, h("b", person(line.name)), " ", h("bdi", line.text)),
  );
  const followed = app.client.state.event;
  const mayWrite = !event || followed?.organiser || followed?.you !== null;
  return h(
    ".chat",
    h(".chat-log", { role: "log", "aria-label": "Chat", tabindex: 0 }, h("div", lines)),
    mayWrite &&
      h(
        "form",
        { onsubmit: say },
        h("input", {
          name: "text",
          "aria-label": "Say something",
          placeholder: "Say something",
          maxlength: MAX_CHAT,
          autocomplete: "off",
          enterkeyhint: "send",
          dir: "auto",
          onkeydown: leaveOnEscape,
        }),
        h("button.button", "Send"),
      ),
  );
}

/** @param {App} app */
export function openChat(app) {
  seen = [...app.client.state.chat.values()].at(-1);
  app.ask("Chat", () => [chat(app), button(muted ? "Show chat again" : "Mute chat", toggleMute)]);
}

/** It has a dot while there is a line that I have not seen. @param {App} app */
export function chatTool(app) {
  const last = linesOf(app).at(-1);
  const unread = last !== seen && last && last.name !== app.client.welcome?.name;
  return tool("chat", "Chat", () => openChat(app), { class: unread && "unread" });
}

/** Shows a new line in passing, where the chat itself is not in view. @param {App} app @param {Wire.Chat} line */
export function passOn(app, line) {
  const inView = [...document.querySelectorAll(".chat")].some((box) => box.clientHeight);
  if (inView) seen = line;
  else if (!muted) app.tell(`${isolated(line.name)}: ${isolated(line.text)}`);
}
