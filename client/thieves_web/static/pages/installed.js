/** The address from which an iPhone adds the page to its home screen, and at which it opens from there.
 * It carries a sign-in link, since the home screen has storage of its own. */

import { usualName } from "../client/identity.js";
import { h } from "../parts/dom.js";
import { heading } from "../parts/frame.js";
import { linkButton } from "../parts/widgets.js";

/** @import {App, Page} from "../app.js" */

/** @param {App} _app @param {string} invite @returns {Page} */
export function open(_app, invite) {
  if (matchMedia("(display-mode: standalone)").matches || ("standalone" in navigator && navigator.standalone))
    return { start: () => location.replace(usualName() ? "/" : `/#${invite}`), view: () => null };
  const words =
    "Tap Share, and then Add to Home Screen. Open it from there within 15 minutes, and you are signed in.";
  return {
    view: () => [h(".notice", heading("Add to your home screen", words), linkButton("Back", "/"))],
  };
}
