/** The page's shell: it follows the address, holds the client, and draws whichever page is open. */

import { Client, serverUrl } from "./client/client.js";
import { hasWayBack, keepInHistory } from "./client/storage.js";
import { dotted, sentence } from "./client/words.js";
import { newsAlert, updateNews, waitingNews } from "./news.js";
import { trouble, waiting } from "./pages/trouble.js";
import { h, render, submitted } from "./parts/dom.js";
import { framed, linkTrouble } from "./parts/frame.js";
import { keyOf } from "./parts/keyboard.js";
import { field, iconButton, once, primary } from "./parts/widgets.js";
import { asRefusal } from "./protocol/errors.js";
import { routeOf } from "./protocol/links.js";
import { keepWaiting, startWorker, tidings } from "./tidings.js";

/** @import {Identity} from "./client/client.js" */
/** @import {Child} from "./parts/dom.js" */

/**
 * @typedef {object} Page
 * @property {() => Child} view only reads, and is drawn again after a message, an input, a timer or `app.redraw`.
 * A list goes in the site's frame
 * @property {() => void} [start] runs once, when the page is shown
 * @property {() => void} [update] has the effects. It runs after each message, and before each draw and key
 * @property {(reply: Wire.Reply | null) => void} [hear] null says that only the link has changed
 * @property {(event: KeyboardEvent) => unknown} [key] returns something true if it used the key. If not, the key
 * presses the button that lists it in `data-key`, as it does in a dialog
 * @property {(route: string) => boolean} [stays] whether it has shown a new address itself, and so stays open
 * @property {() => boolean} [showsAlerts] whether it has a line of its own for `app.alert`
 * @property {Wire.FollowLists["lists"]} [lists] `app.lists` has these once they come, and is kept up to date
 * @property {boolean} [followsRace] whether it shows my race when that starts
 * @property {boolean} [opening] whether it only stands in for a page that is on its way
 * @property {boolean} [unattended] whether it is a display, which shows nobody's news
 * @property {() => void} [close]
 */
/** It is given the groups of its route's pattern. A Refusal that it throws is shown in its place.
 * @typedef {(app: App, ...groups: string[]) => Page | Promise<Page>} Opener */

const NOTE_LASTS = 5000;

export class App {
  /** A passing word to the player. @type {{text: string, warning: boolean} | null} */
  note = null;
  /** Whether the page should reload itself, once I am in no race. */
  outdated = false;
  /** @type {Page} */
  page = { view: () => null };
  /** Those that the open page follows. @type {Partial<Wire.Lists>} */
  lists = {};
  /** @type {Client | null} */
  #client = null;
  /** @type {{title: string, view: () => Child} | null} */
  #question = null;
  #root = /** @type {HTMLElement} */ (document.getElementById("app"));
  #dialog = document.body.appendChild(document.createElement("dialog"));
  #address = "";
  #visits = 0;
  #frame = 0;
  #keepNote = () => {};
  #routes;

  /** @param {[RegExp, Opener][]} routes */
  constructor(routes) {
    this.#routes = routes;
    const wake = () => document.hidden || this.#client?.error || this.#client?.socket.wake();
    for (const sign of ["visibilitychange", "resume"]) document.addEventListener(sign, wake);
    document.addEventListener("visibilitychange", () => this.#draw());
    addEventListener("online", wake);
    startWorker(this);
    keepWaiting(this);
    addEventListener("pageshow", (event) => event.persisted && wake());
    addEventListener("hashchange", () => this.route());
    addEventListener("keydown", (event) => this.#press(event));
    for (const sign of ["click", "change", "input", "submit", "keydown", "resize"]) {
      addEventListener(sign, () => this.redraw(), true);
    }
    // Drawn at once, a tap's move is ready by the time that the next frame begins.
    addEventListener("pointerup", () => this.#draw());
    this.#dialog.setAttribute("aria-labelledby", "question");
    this.#dialog.addEventListener("close", () => this.redraw());
    this.#dialog.addEventListener("click", (event) => {
      // A stray tap beside a form must not lose what was typed.
      if (event.target === this.#dialog && !this.#dialog.querySelector("form.stack")) this.dismiss();
    });
  }

  /** Only for pages that open after signing in. */
  get client() {
    return /** @type {Client} */ (this.#client);
  }

  get connected() {
    return this.#client !== null && !this.#client.error;
  }

  /** Whether the server lets me open games of my own, practice among them, once I have a name. */
  get mayPlay() {
    const { role, private: byInvite } = this.#client?.welcome ?? {};
    return role === "player" || role === "organiser" || (role === "watcher" && !byInvite);
  }

  /** Replaces the connection, and resolves once the server has let me in. @param {Partial<Identity> | null} identity */
  async connect(identity) {
    const old = this.#client;
    const client = new Client(serverUrl(), identity, (reply) => client === this.#client && this.#hear(reply));
    this.#client = client;
    old?.close();
    await client.ask({ type: "ping" });
  }

  /** @param {string} route */
  go(route, { replace = false } = {}) {
    history[replace ? "replaceState" : "pushState"](replace ? history.state : null, "", `#${route}`);
    this.route();
  }

  /** To the page that I came from, or home if I came from outside. */
  back() {
    if (hasWayBack()) history.back();
    else this.go("/");
  }

  /** Changes the address of the open page, so that a reload comes back to it. @param {string} route */
  rename(route) {
    // A link may just have been followed, and its page is about to open.
    if (location.hash !== this.#address || this.#address === `#${route}`) return;
    keepInHistory(`#${route}`);
    this.#address = location.hash;
  }

  /** Opens the page that the address names. */
  route() {
    keepInHistory();
    this.#address = location.hash;
    const fragment = routeOf(location.hash.slice(1));
    if (this.page.stays?.(fragment)) return this.redraw();
    for (const [pattern, open] of this.#routes) {
      const found = pattern.exec(fragment);
      if (found) return this.open(() => open(this, ...found.slice(1)));
    }
  }

  /** @param {() => Page | Promise<Page>} make */
  async open(make) {
    const visit = ++this.#visits;
    this.page.close?.();
    this.#show(waiting(this));
    const page = await (async () => make())().catch((error) => trouble(this, asRefusal(error)));
    if (visit === this.#visits) this.#show(page);
  }

  /** Resolves to the answer or, after telling the player why it was refused, to null.
   * @template {Wire.Reply["type"]} Tag @param {Wire.Request} request @param {Tag} [answer] as in `Client.ask` */
  send(request, answer) {
    return this.attempt(this.client.ask(request, answer));
  }

  /** Does what cannot be undone, once the player has said so. A refusal leaves the question open.
   * @param {string} title @param {string} words @param {string} verb @param {() => Promise<unknown>} act */
  confirm(title, words, verb, act) {
    const yes = once(async () => (await act()) && this.#question?.title === title && this.dismiss());
    this.ask(title, () => [h("p", words), primary(verb, yes)]);
  }

  /** Asks for one line. The dialog stays open until `save` closes it.
   * @param {string} title @param {{label: string, value: string, maxlength: number, note?: string}} line
   * @param {string} verb @param {(text: string) => unknown} save */
  prompt(title, { label, note, ...props }, verb, save) {
    const onsubmit = submitted(once(({ text }) => save(text)));
    const input = field(label, h("input", { name: "text", required: true, autofocus: true, ...props }));
    this.ask(title, () =>
      h("form.stack", { onsubmit }, input, note && h("p.faint", note), h("button.button.primary", verb)),
    );
  }

  /** Null, after telling the player why, if it is refused. @template T @param {Promise<T>} work */
  async attempt(work) {
    try {
      return await work;
    } catch (error) {
      this.warn(asRefusal(error).message);
      return null;
    } finally {
      this.redraw();
    }
  }

  /** An empty text takes the note away. @param {string} text */
  tell(text, { warning = false, lasts = NOTE_LASTS } = {}) {
    this.note = text ? { text, warning } : null;
    this.#keepNote();
    if (text) this.#keepNote = this.after(lasts, () => this.tell(""));
    this.redraw();
  }

  /** Acts and redraws, unless the page has closed by then. Returns what cancels it.
   * @param {number} milliseconds @param {() => unknown} act */
  after(milliseconds, act) {
    const { page } = this;
    const timer = setTimeout(() => {
      if (page !== this.page) return;
      act();
      this.redraw();
    }, milliseconds);
    return () => clearTimeout(timer);
  }

  /** Until the page closes. @param {number} milliseconds @param {() => unknown} act */
  every(milliseconds, act) {
    this.after(milliseconds, () => {
      this.every(milliseconds, act);
      act();
    });
  }

  /** @param {string} reason */
  warn(reason) {
    if (this.connected) this.tell(sentence(reason), { warning: true });
  }

  /** Opens a dialog. @param {string} title @param {() => Child} view */
  ask(title, view) {
    this.#question = { title, view };
    this.note = null;
    this.#drawDialog();
    if (!this.#dialog.open) this.#dialog.showModal();
    /** @type {HTMLElement | null} */ (this.#dialog.querySelector(".chat input"))?.focus();
  }

  /** The title of the dialog that is open. */
  get asking() {
    return this.#dialog.open ? this.#question?.title : undefined;
  }

  dismiss() {
    this.#dialog.close();
    render(this.#dialog);
  }

  /** `ask`, for a question that cannot wait. Once it has an answer, any that was open comes back.
   * @template T @param {string} title @param {(answer: (it: T) => void) => Child} view
   * @returns {Promise<T | null>} null if it is closed unanswered */
  async interrupt(title, view) {
    const before = this.#dialog.open && this.#question;
    const answer = await new Promise((resolve) => {
      this.#dialog.addEventListener("close", () => resolve(null), { once: true });
      this.ask(title, () => view(resolve));
    });
    if (answer && before) this.ask(before.title, before.view);
    else if (answer) this.dismiss();
    return answer;
  }

  /** What the player most needs to know, for a page with a line of its own to say it on. */
  get alert() {
    const reason = this.#client && linkTrouble(this);
    return reason ? { text: sentence(reason), warning: true } : this.note;
  }

  /** Before the next frame. */
  redraw() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.page.update?.();
    updateNews(this);
    const alert = !this.page.showsAlerts?.() && this.alert;
    const toast = h(
      ".toast",
      { role: "status" },
      alert && h("p", { class: alert.warning && "warning" }, alert.text),
    );
    render(
      this.#root,
      h(".shell", { key: this.#visits }, framed(this, this.page.view())),
      toast,
      newsAlert(this),
    );
    if (this.#dialog.open) this.#drawDialog();
    this.#drawTitle();
  }

  #drawTitle() {
    const [news] = waitingNews(this);
    const title = dotted(news ? `● ${news.text}` : this.#root.querySelector("h1")?.textContent, "Thieves");
    if (document.title !== title) document.title = title;
  }

  #drawDialog() {
    if (!this.#question) return;
    const { title, view } = this.#question;
    const top = h(
      "header",
      h("h2", { id: "question" }, title),
      iconButton("close", "Close", () => this.dismiss()),
    );
    const { alert } = this;
    const note = alert && h("p", { role: "status", class: alert.warning ? "warning" : "faint" }, alert.text);
    render(this.#dialog, h(".dialog", { key: title }, top, view(), note));
  }

  /** @param {Page} page */
  #show(page) {
    const followed = this.page.lists;
    this.page = page;
    this.lists = {};
    if (page.lists || followed) this.#followLists();
    this.dismiss();
    this.tell("");
    scrollTo(0, 0);
    page.start?.();
    page.update?.();
  }

  #followLists() {
    this.send({ type: "follow_lists", lists: this.page.lists });
  }

  /** @param {Wire.Reply | null} reply */
  #hear(reply) {
    const { error, welcome } = this.client;
    if (error && welcome) return void this.open(() => trouble(this, error));
    if (reply?.type === "welcome" && this.page.lists) this.#followLists();
    if (reply?.type === "lists")
      Object.assign(this.lists, Object.fromEntries(Object.entries(reply).filter(([, it]) => it)));
    if (!error) {
      this.page.update?.();
      this.page.hear?.(reply);
    }
    tidings(this, reply);
    if (reply?.type === "news") this.#drawTitle();
    if (reply?.type !== "pong") this.redraw();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const typing =
      event.target instanceof Element && event.target.matches("input:not([type=range]), select, textarea");
    if (typing || event.metaKey || event.ctrlKey !== event.altKey) return;
    this.page.update?.();
    const { open } = this.#dialog;
    if (!open && this.page.key?.(event)) return event.preventDefault();
    const key = keyOf(event).replace(" ", "Space");
    // These two press whatever has the focus.
    if ((key === "Enter" || key === "Space") && event.target !== document.body) return;
    const button = (open ? this.#dialog : this.#root).querySelector(`[data-key~="${CSS.escape(key)}"]`);
    if (!(button instanceof HTMLElement)) return;
    event.preventDefault();
    button.click();
  }
}
