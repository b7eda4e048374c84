/** Who is here, who waits for a quick match, and challenging someone by name. */

import { titled } from "../client/words.js";
import { h } from "../parts/dom.js";
import { actions, button, checkbox, entry, entryList, panel, person, profileLink } from "../parts/widgets.js";
import { openChallenge } from "./setup.js";

/** @import {App} from "../app.js" */

/** @param {App} app @param {Wire.People | null | undefined} people */
export function waitingList(app, people) {
  const mine = app.client.state.latest.waiting?.game;
  if (mine) {
    const stop = button("Leave the queue", () => app.send({ type: "wait" }));
    return panel(
      "In the queue",
      h("p", `You will be called when a rival comes for ${titled(mine)}.`),
      actions(stop),
    );
  }
  const others = people?.waiting.filter((it) => it.name !== app.client.welcome?.name);
  return entryList(
    "Waiting for a rival",
    others?.map(({ ticket, name, game, rating }) =>
      entry(
        `#/quick/${game}/${ticket}`,
        name ? [person(name), ` (${rating})`] : "Someone",
        titled(game),
        "Race",
      ),
    ),
  );
}

/** @param {App} app @param {Wire.People} people @param {boolean} hidden */
export function whoIsHere(app, { online, more }, hidden) {
  const others = online.filter((it) => it !== app.client.welcome?.name);
  const names = others.map((it, at) => [at > 0 && ", ", profileLink(it)]);
  return panel(
    "Here now",
    h("p", others.length ? names : "Nobody else just now.", more > 0 && ` and ${more} more`),
    checkbox("Hide my name", {
      checked: hidden,
      onchange: () => app.send({ type: "hide", hidden: !hidden }),
    }),
  );
}

/** @param {App} app @param {string} to @param {string} [game] */
export function challengeButton(app, to, game) {
  const send = () => openChallenge(app, { options: { game, prefer_winnable: true }, to });
  const words = "You each play the same secret deal, when you choose, within a week. They will be told.";
  return button(`Challenge ${to}`, () => app.confirm(`Challenge ${to}`, words, "Send it", send));
}
