/** Keeping the address up with the replay, so that a reload, Back or a copied link comes to the same place. */

/** @import {App} from "../../app.js" */

// Safari throws at the hundredth change of address in 30 seconds.
const LEAST_GAP = 400;

/** Returns what to call after any change. @param {App} app @param {() => string} route */
export function addressKeeper(app, route) {
  let [kept, resting] = ["", false];
  return () => {
    if (resting || kept === route()) return;
    [kept, resting] = [route(), true];
    app.rename(kept);
    app.after(LEAST_GAP, () => {
      resting = false;
    });
  };
}
