/** Small helpers for byte strings, which hold piles, codes and seeds. */

/** @param {string} text */
export const utf8 = (text) => new TextEncoder().encode(text);

/** @param {...Iterable<number>} parts */
export const joined = (...parts) => Uint8Array.from(parts.flatMap((part) => [...part]));

/** @param {Uint8Array} one @param {Uint8Array} other */
export const same = (one, other) => one.length === other.length && one.every((it, at) => it === other[at]);

/** @param {Uint8Array} bytes */
export const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} hex */
export const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));

/** @param {number} length */
export const randomBytes = (length) => crypto.getRandomValues(new Uint8Array(length));

/** Big-endian, keeping the low bytes. @param {number | bigint} number @param {number} length */
export const fromNumber = (number, length) =>
  fromHex(
    BigInt.asUintN(8 * length, BigInt(number))
      .toString(16)
      .padStart(2 * length, "0"),
  );

/** @param {Uint8Array} bytes */
export const toNumber = (bytes) => BigInt(`0x0${toHex(bytes)}`);
