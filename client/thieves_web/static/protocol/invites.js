/** Invites, as docs/protocol.md spells them. The page uses only their codes, and talks to its own origin. */

import { fromNumber, joined, toNumber, utf8 } from "./bytes.js";
import { Refusal } from "./errors.js";
import { CODE_BYTES, FINGERPRINT_BYTES } from "./generated.js";
import { firstWord } from "./links.js";
import { sha256 } from "./sha256.js";

const DIGITS = "0123456789abcdefghjkmnpqrstvwxyz";
const TRUSTS = ["plain", "pinned", "certified"];
const HAS_IPV6 = 4;
const CHECK_BITS = 12;
const LONGEST = 600;

/** @param {Wire.Address} address @param {Uint8Array} code */
export function spellInvite({ host, port, trust, fingerprint }, code) {
  const flags = TRUSTS.indexOf(trust);
  const payload = joined(fromNumber(port, 2), code, fingerprint);
  if (host.includes(":")) return spell(flags | HAS_IPV6, joined(payload, packIpv6(host)), "");
  return `${host}/${spell(flags, payload, host)}`;
}

/** Reads a link's fragment in any letter case, with spaces in it or other text after it. Throws a Refusal.
 * @param {string} fragment */
export function codeOf(fragment) {
  const word = firstWord(fragment.slice(0, LONGEST));
  const slash = word.lastIndexOf("/");
  const host = word.slice(0, Math.max(slash, 0));
  const digits = word
    .slice(slash + 1)
    .replace(/[il]/g, "1")
    .replace(/o/g, "0");
  const damaged = new Refusal("damaged", "this link is mistyped or cut short");
  if (!new RegExp(`^[${DIGITS}]{10,}$`).test(digits)) throw damaged;
  const flags = DIGITS.indexOf(digits[0]);
  const trust = TRUSTS[flags & ~HAS_IPV6];
  if (!trust || Boolean(flags & HAS_IPV6) === Boolean(host)) throw damaged;
  const size = 2 + CODE_BYTES + (trust === "pinned" ? FINGERPRINT_BYTES : 0) + (host ? 0 : 16);
  const number = [...digits.slice(1)].reduce((sum, digit) => sum * 32n + BigInt(DIGITS.indexOf(digit)), 0n);
  const payload = fromNumber(number >> BigInt(CHECK_BITS), size);
  if (spell(flags, payload, host) !== digits) throw damaged;
  return payload.slice(2, 2 + CODE_BYTES);
}

/** @param {number} flags @param {Uint8Array} payload @param {string} host */
function spell(flags, payload, host) {
  const check = toNumber(sha256(joined([flags], payload, utf8(host))).slice(0, 2)) >> BigInt(16 - CHECK_BITS);
  const number = (toNumber(payload) << BigInt(CHECK_BITS)) | check;
  const digits = number.toString(32).padStart(Math.ceil((payload.length * 8 + CHECK_BITS) / 5), "0");
  return DIGITS[flags] + digits.replace(/./g, (digit) => DIGITS[Number.parseInt(digit, 32)]);
}

/** @param {string} host */
function packIpv6(host) {
  // The URL parser writes any spelling, a dotted tail included, as plain groups.
  const halves = new URL(`http://[${host}]`).hostname.slice(1, -1).split("::");
  const [head, tail = []] = halves.map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill("0"), ...tail];
  return joined(...groups.map((group) => fromNumber(Number.parseInt(group, 16), 2)));
}
