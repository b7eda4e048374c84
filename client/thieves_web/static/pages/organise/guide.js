/** The steps that set up an empty club, on its organiser's home page. */

import { recall, remember } from "../../client/storage.js";
import { counted } from "../../client/words.js";
import { h } from "../../parts/dom.js";
import { icon } from "../../parts/icons.js";
import { button, controlEntry, linkButton, once, panel } from "../../parts/widgets.js";
import { randomBytes } from "../../protocol/bytes.js";
import { MAX_CLUB_NAME } from "../../protocol/generated.js";
import { showSignInLink } from "../devices.js";

/** @import {App} from "../../app.js" */
/** @import {Child} from "../../parts/dom.js" */

const WHY_A_LINK =
  "Browsers forget. If you lose both this link and your devices, only the server's host can bring you back, with: thieves-server reset";

/** Resolves to its view. @param {App} app */
export async function guide(app) {
  let club = await app.client.ask({ type: "get_club" }, "club");
  const keepLink = once(async () => {
    await showSignInLink(app, true);
    club = (await app.send({ type: "get_club" }, "club")) ?? club;
  });
  const rehearsal = rehearse(app);
  return () => {
    /** Whether it is done, its title, a word on it, and its button. @type {[unknown, string, string, Child][]} */
    const steps = [
      [club.kept_link, "Keep a sign-in link", WHY_A_LINK, button("Show my link", keepLink)],
      [
        club.name,
        "Name the club",
        "Members are welcomed by it.",
        button("Name it", () => askClubName(app, club)),
      ],
      [
        club.members,
        "Add members",
        "Type their names, or upload a list.",
        linkButton("Add them", "#/organise/members"),
      ],
      [
        club.planned,
        "Plan the first evening",
        "A title is enough.",
        linkButton("Plan it", "#/organise/event"),
      ],
      [
        club.rehearsed,
        "Rehearse with bots",
        "Run two short rounds. Members see nothing of it.",
        button("Rehearse", rehearsal),
      ],
    ];
    const left = steps.filter(([done]) => !done);
    // A club that is under way needs no guide, but a new organiser of it still needs a link.
    const shown = club.under_way ? left.filter((it) => it === steps[0]) : left.length ? steps : [];
    if (!shown.length || recall("guide-hidden", false)) return null;
    const rows = shown.map((step) => {
      const [done, title, words, control] = step;
      const next = step === left[0];
      const end = done ? h("em", "Done", icon("check")) : control;
      return controlEntry(title, next ? [words] : [], end, { class: next && "next" });
    });
    const hide = club.kept_link && button("Hide this guide", () => remember("guide-hidden", true));
    return panel(
      `Set up your club: ${counted(club.under_way ? 1 : left.length, "step")} to go`,
      h("ol.entries.steps", rows),
      hide,
    );
  };
}

/** @param {App} app @param {Wire.Club} club is brought up to date */
export function askClubName(app, club) {
  const line = { label: "The club's name", value: club.name, maxlength: MAX_CLUB_NAME };
  app.prompt("Name the club", line, "Save", async (name) => {
    const named = await app.send({ type: "name_club", name }, "club");
    if (!named) return;
    if (app.client.welcome) app.client.welcome.club = named.name;
    Object.assign(club, named);
    app.dismiss();
  });
}

/** What a button does to begin one. @param {App} app */
export function rehearse(app) {
  const [values, key] = [{ name: "Rehearsal", rehearsal: "yes" }, randomBytes(16)];
  return async () => {
    const made = await app.send({ type: "create_event", values, key }, "created");
    if (made) app.go(`/enter/${made.event}`);
  };
}
