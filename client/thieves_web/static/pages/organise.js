/** Where an organiser of the server begins: the club's members and its events. */

import { counted } from "../client/words.js";
import { heading } from "../parts/frame.js";
import { actions, button, entry, entryList, linkButton } from "../parts/widgets.js";
import { eventEntry } from "./events.js";
import { askClubName, rehearse } from "./organise/guide.js";

/** @import {App, Page} from "../app.js" */

/** @param {App} app @returns {Promise<Page>} */
export async function open(app) {
  const club = await app.client.ask({ type: "get_club" }, "club");
  const toRun = () => app.lists.events?.events.filter((it) => it.phase !== "over") ?? [];
  const rehearsal = rehearse(app);
  return {
    lists: ["events"],
    view: () => [
      heading("Organise", club.name),
      entryList("The club", [
        entry(
          "#/organise/members",
          "Members",
          `${counted(club.members, "name")}. Add more, and hand out links.`,
          "Open",
        ),
        entry("#/organise/event", "New event", "An evening, a series or a league.", "Plan"),
        entry("#/let-in", "Let someone in", "For a browser that has lost its name.", "Open"),
      ]),
      entryList(
        "To run",
        toRun().map((it) => eventEntry(app, { ...it, may_enter: false })),
      ),
      actions(
        linkButton("Results and seasons", "#/events"),
        button("Rehearse with bots", rehearsal),
        button("Name the club", () => askClubName(app, club)),
      ),
    ],
  };
}
