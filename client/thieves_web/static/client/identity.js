/** My name on this server, and this device's secret for each name that it has used. */

import { fromHex, randomBytes, toHex } from "../protocol/bytes.js";
import { recall, remember } from "./storage.js";

/** @import {Identity} from "./client.js" */

const BROWSERS = {
  Edge: /Edg/,
  Opera: /OPR/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrom|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = {
  Android: /Android/,
  iPhone: /iPhone/,
  iPad: /iPad/,
  Windows: /Windows/,
  Mac: /Macintosh/,
  ChromeOS: /CrOS/,
  Linux: /Linux/,
};

/** Empty for a newcomer. */
export const usualName = () => recall("name", "");

/** @param {string} name */
export const nameKey = (name) => name.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");

/** The secret is stored before it is sent, so a lost answer cannot lose the name.
 * @param {string} name @param {Uint8Array} [code] @returns {Identity} */
export function identityFor(name, code) {
  const topic = `secret:${nameKey(name)}`;
  const secret = recall(topic, "") || toHex(randomBytes(32));
  remember(topic, secret);
  return { name, secret: fromHex(secret), code, device: deviceLabel(navigator.userAgent) };
}

/** Makes it my usual name, as the server spells it. @param {string} name @param {Identity} identity */
export function keepName(name, identity) {
  remember(`secret:${nameKey(name)}`, toHex(identity.secret));
  remember("name", name);
}

/** @param {string} name */
export function forgetName(name) {
  remember(`secret:${nameKey(name)}`, "");
  if (name === usualName()) remember("name", "");
}

/** @param {string} agent */
function deviceLabel(agent) {
  /** @param {Record<string, RegExp>} signs */
  const find = (signs) => Object.keys(signs).find((name) => signs[name].test(agent));
  return [find(BROWSERS) ?? "A browser", find(SYSTEMS)].filter(Boolean).join(" on ");
}
