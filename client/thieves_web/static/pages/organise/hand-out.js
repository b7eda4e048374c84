/** Handing members their links: one by one, on printed cards, or in a file for a mail merge. */

import { spellCsv } from "../../client/csv.js";
import { counted, sentence } from "../../client/words.js";
import { h } from "../../parts/dom.js";
import { CSV } from "../../parts/exports.js";
import { heading } from "../../parts/frame.js";
import { copy, hasQrCode, inviteLink, qrCode, saveFile, showInvite } from "../../parts/share.js";
import { actions, button, entryList, person, primary } from "../../parts/widgets.js";

/** @import {App} from "../../app.js" */

/** @param {App} app @param {Wire.MemberInvite} invite */
export function showLink(
  app,
  { name, code, remarks },
  words = "It signs one device in, so send it to nobody else.",
) {
  const told = [words, ...remarks.map(sentence)].join(" ");
  showInvite(app, `The link for ${name}`, told, "Their link", code);
}

/** Returns its view. `roster` has a row for each invite. Its other columns are kept nowhere but here.
 * @param {App} app @param {Wire.MemberInvite[]} invites @param {Wire.RosterRead | undefined} roster @param {() => unknown} done */
export function handOut(app, invites, roster, done) {
  const fresh = invites.filter((it) => !it.spent);
  const link = (/** @type {Wire.MemberInvite} */ it) => inviteLink(app, it.code);
  let printing = false;

  function saveForMailMerge() {
    const rows = invites.map((it, at) => [
      it.name,
      link(it).split("#")[1],
      link(it),
      ...(roster?.others[at] ?? []),
    ]);
    const text = spellCsv(
      [["Name", "Invite", "Link", ...(roster?.headings ?? [])], ...rows],
      CSV === "semicolons",
    );
    saveFile("members.csv", [text], "text/csv");
    app.tell("Whoever has that file can take these names, so delete it once the mail is sent.");
  }

  /** @param {Wire.MemberInvite} it */
  const card = (it) =>
    h(
      "li",
      qrCode(app, link(it)),
      h(
        "div",
        h("p", app.client.welcome?.club || "Thieves"),
        h("h2", person(it.name)),
        h("p", "Scan this to sign in. It is yours alone."),
        h("small", link(it)),
      ),
    );

  function cards() {
    const left = fresh.filter((it) => !hasQrCode(link(it))).length;
    return [
      h(
        ".stack.not-printed",
        heading("Cards", "Cut them out, and give each member their own."),
        actions(
          primary(left ? `${left} to go…` : "Print", () => print(), { disabled: left > 0 }),
          button("Back", () => (printing = false)),
        ),
      ),
      h("ul.member-cards", fresh.map(card)),
    ];
  }

  /** @param {Wire.MemberInvite} it */
  const row = (it) =>
    h(
      "li.entry",
      h("strong", person(it.name)),
      it.spent
        ? h("small", "Signed in already")
        : actions(
            button("Copy", () => copy(app, link(it)), { "aria-label": `Copy the link for ${it.name}` }),
            button("Share", () => showLink(app, it), { "aria-label": `Share the link for ${it.name}` }),
          ),
    );

  return () =>
    printing
      ? cards()
      : [
          heading(
            "Hand out the links",
            `${counted(fresh.length, "link")}, one for each member. You can see them again later.`,
          ),
          actions(
            fresh.length > 0 && button("Print cards", () => (printing = true)),
            button("Save for a mail merge", saveForMailMerge),
            primary("Done", done),
          ),
          entryList("Links", invites.map(row)),
        ];
}
