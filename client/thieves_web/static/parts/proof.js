/** The verdict on a deal that is no longer secret. */

import { toHex } from "../protocol/bytes.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @import {DealCheck} from "../client/deal-check.js" */

/** Shuffling is too slow to do for each frame. @type {WeakMap<object, boolean | null>} */
const verdicts = new WeakMap();

/** @param {DealCheck | null} check @param {{seed: Uint8Array, number: string}} revealed */
export function proof(check, revealed) {
  if (!verdicts.has(revealed)) verdicts.set(revealed, check?.verdict(revealed) ?? null);
  const [verified, { number, seed }] = [verdicts.get(revealed), revealed];
  if (verified === null) return null;
  if (!verified) return h("p.warning", "The cards were NOT the deal that the server promised.");
  const deal = number
    ? `Deal ${number}`
    : "A fair deal: the whole shuffle is the one that was sealed before the start";
  const seen = check?.cardsSeen;
  const cards = seen === 1 ? "card that you saw dealt matches" : `${seen} cards that you saw dealt match`;
  const checked = seen ? `. The ${cards} it.` : !number && ".";
  return h("p.proof", { title: toHex(seed) }, checked && icon("check"), h("span", deal, checked));
}
