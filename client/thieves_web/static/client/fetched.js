/** An answer that a page keeps up to date just by looking at it. */

/** @import {Client} from "./client.js" */

const LEAST_GAP = 500;

/** Returns a function that gives the last answer, and asks again if `version` has changed since.
 * @template {Wire.Reply["type"]} Tag
 * @param {Client} client @param {Tag} tag */
export function fetched(client, tag) {
  /** @type {Extract<Wire.Reply, {type: Tag}> | null} */
  let answer = null;
  /** @type {unknown} */
  let known;
  let askAt = 0;
  /** @param {Wire.Request} request @param {unknown} version */
  return (request, version) => {
    if (version !== known && performance.now() >= askAt) {
      askAt = Number.POSITIVE_INFINITY;
      client.submit(request, (outcome) => {
        askAt = performance.now() + LEAST_GAP;
        known = version;
        if ("type" in outcome && outcome.type === tag) answer = /** @type {any} */ (outcome);
      });
    }
    return answer;
  };
}
