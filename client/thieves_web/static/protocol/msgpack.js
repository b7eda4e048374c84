/** As much of msgpack as the protocol uses: everything but extension types. */

import { fromNumber, toNumber, utf8 } from "./bytes.js";

const TEXT = new TextDecoder("utf-8", { ignoreBOM: true });

/** @param {unknown} value */
export const pack = (value) => Uint8Array.from(packed(value));

/** @param {unknown} value @returns {number[]} */
function packed(value) {
  if (value === null) return [0xc0];
  if (typeof value === "boolean") return [value ? 0xc3 : 0xc2];
  if (typeof value === "number") {
    if (Number.isInteger(value)) return value >= 0 && value < 128 ? [value] : [0xd3, ...fromNumber(value, 8)];
    const float = new DataView(new ArrayBuffer(8));
    float.setFloat64(0, value);
    return [0xcb, ...new Uint8Array(float.buffer)];
  }
  if (typeof value === "string") {
    const bytes = utf8(value);
    return [...header(bytes.length, 0xdb, 0xa0, 32), ...bytes];
  }
  if (value instanceof Uint8Array) return [...header(value.length, 0xc6), ...value];
  if (Array.isArray(value)) return [...header(value.length, 0xdd, 0x90, 16), ...value.flatMap(packed)];
  const fields = Object.entries(Object(value)).filter(([, field]) => field !== undefined);
  return [...header(fields.length, 0xdf, 0x80, 16), ...fields.flat().flatMap(packed)];
}

/** A length below `limit` fits into the short tag. @param {number} length @param {number} tag */
const header = (length, tag, shortTag = 0, limit = 0) =>
  length < limit ? [shortTag + length] : [tag, ...fromNumber(length, 4)];

/** Throws if the frame is damaged. @param {Uint8Array} frame @returns {any} */
export function unpack(frame) {
  const view = new DataView(frame.buffer, frame.byteOffset, frame.length);
  let position = 0;

  /** Returns where they start. @param {number} length */
  function skip(length) {
    if (position + length > frame.length) throw new RangeError("the frame is cut short");
    position += length;
    return position - length;
  }
  /** @param {number} length */
  const bytes = (length) => frame.slice(skip(length), position);
  /** @param {number} length */
  const unsigned = (length) => bytes(length).reduce((sum, byte) => sum * 256 + byte, 0);
  /** @param {number} length */
  const list = (length) => Array.from({ length }, next);
  /** @param {number} length */
  const map = (length) => Object.fromEntries(Array.from({ length }, () => [next(), next()]));

  /** @returns {any} */
  function next() {
    const tag = frame[skip(1)];
    if (tag < 0x80) return tag;
    if (tag < 0x90) return map(tag - 0x80);
    if (tag < 0xa0) return list(tag - 0x90);
    if (tag < 0xc0) return TEXT.decode(bytes(tag - 0xa0));
    if (tag >= 0xe0) return tag - 0x100;
    if (tag >= 0xde) return map(unsigned(2 << (tag - 0xde)));
    if (tag >= 0xdc) return list(unsigned(2 << (tag - 0xdc)));
    if (tag >= 0xd9) return TEXT.decode(bytes(unsigned(1 << (tag - 0xd9))));
    if (tag >= 0xd0 && tag <= 0xd3) {
      const length = 1 << (tag - 0xd0);
      return Number(BigInt.asIntN(8 * length, toNumber(bytes(length))));
    }
    if (tag >= 0xcc && tag <= 0xcf) return unsigned(1 << (tag - 0xcc));
    if (tag >= 0xc4 && tag <= 0xc6) return bytes(unsigned(1 << (tag - 0xc4)));
    if (tag === 0xcb) return view.getFloat64(skip(8));
    if (tag === 0xca) return view.getFloat32(skip(4));
    if (tag === 0xc2 || tag === 0xc3) return tag === 0xc3;
    if (tag === 0xc0) return null;
    throw new RangeError("the frame holds a type that the protocol does not use");
  }

  return next();
}
