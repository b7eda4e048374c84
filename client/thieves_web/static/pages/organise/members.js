/** The club's members: who has signed in, and what an organiser can do about each. */

import { counted, dotted, sentence, spellTime } from "../../client/words.js";
import { h } from "../../parts/dom.js";
import { heading } from "../../parts/frame.js";
import { actions, button, controlEntry, panel, person } from "../../parts/widgets.js";
import { MAX_NAME } from "../../protocol/generated.js";
import { handOut, showLink } from "./hand-out.js";
import { adding } from "./roster.js";

/** @import {App, Page} from "../../app.js" */
/** @import {Child} from "../../parts/dom.js" */

/** @param {App} app @returns {Promise<Page>} */
export async function open(app) {
  const first = await app.client.ask({ type: "list_members" }, "members");
  /** The links that are being handed out, which take the whole page. @type {(() => Child[]) | null} */
  let links = null;

  /** Adding a name again only shows its invite. @param {string[]} names */
  const invitesOf = async (names) =>
    (await app.send({ type: "add_members", names }, "member_invites"))?.invites;

  /** @param {string[]} names @param {Wire.RosterRead} [roster] */
  async function add(names, roster) {
    const invites = await invitesOf(names);
    if (invites) links = handOut(app, invites, roster, () => (links = null));
    scrollTo(0, 0);
    return Boolean(invites);
  }
  const addForm = adding(app, (roster) => add(roster.names, roster));

  /** @param {Wire.Member} it */
  function manage({ name, devices, organiser, muted, banned }) {
    /** @param {Wire.Moderate["action"]} action */
    const moderate = (action) => app.send({ type: "moderate", action, name });
    /** @param {Wire.Moderate["action"]} action */
    const atOnce = (action) => async () => (await moderate(action)) && app.dismiss();
    /** @param {string} verb @param {string} words @param {() => Promise<unknown>} act */
    const confirmed = (verb, words, act) =>
      button(verb, () => app.confirm(`${verb} ${name}?`, words, verb, act));
    async function link() {
      const [invite] = (await invitesOf([name])) ?? [];
      if (invite) showLink(app, invite);
    }
    async function reset() {
      const [invite] = (await app.send({ type: "reset_name", name }, "member_invites"))?.invites ?? [];
      if (invite) showLink(app, invite, `It works once, within ${spellTime(invite.lasts)}.`);
    }
    app.ask(name, () =>
      actions(
        !devices && !organiser && button("Their link", link),
        button("Rename", () => rename(name)),
        !organiser && [
          button(muted ? "Unmute" : "Mute", atOnce(muted ? "unmute" : "mute")),
          confirmed(
            "Reset",
            "All their devices are signed out, and you get a new link for them. Their history stays.",
            reset,
          ),
          banned
            ? button("Lift the ban", atOnce("unban"))
            : confirmed(
                "Ban",
                "They are signed out, withdrawn from events, and kept out until you lift the ban.",
                () => moderate("ban"),
              ),
          confirmed("Remove", "They are signed out and withdrawn from events. Their results stay.", () =>
            app.send({ type: "remove_member", name }),
          ),
        ],
      ),
    );
  }

  /** @param {string} name */
  function rename(name) {
    const line = { label: "New name", value: name, maxlength: MAX_NAME };
    app.prompt(`Rename ${name}`, line, "Rename", async (to) => {
      const done = await app.send({ type: "rename_member", name, to }, "member_changed");
      if (!done) return;
      app.dismiss();
      app.tell([`${done.was} is now ${done.name}.`, ...done.remarks.map(sentence)].join(" "));
    });
  }

  /** @param {Wire.Member} it */
  const row = (it) =>
    controlEntry(
      person(it.name),
      [
        dotted(
          it.devices ? "Signed in" : "Not signed in yet",
          it.organiser && "organiser",
          it.muted && "muted",
          it.banned && "banned",
        ),
      ],
      button("Manage", () => manage(it), { "aria-label": `Manage ${it.name}` }),
      { key: it.name },
    );

  return {
    lists: ["members"],
    view() {
      if (links) return links();
      const { members } = app.lists.members ?? first;
      const waiting = members.filter((it) => !it.devices && !it.organiser).map((it) => it.name);
      const detail = `${counted(members.length, "member")}, of whom ${members.filter((it) => it.devices).length} signed in.`;
      return [
        heading("Members", members.length > 0 && detail),
        h(
          ".pair",
          addForm(),
          members.length > 0 &&
            panel(
              "In the club",
              waiting.length > 0 &&
                actions(button(`Hand out ${counted(waiting.length, "link")}`, () => add(waiting))),
              h("ul.entries", members.map(row)),
            ),
        ),
      ];
    },
  };
}
