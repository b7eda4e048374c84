/** Frames to messages. A field at its default is left out on the wire, and put back here. */

import { REPLIES, SHAPES } from "./generated.js";
import { unpack } from "./msgpack.js";

/** Null for news from a later release. @param {Uint8Array} frame @returns {Wire.Reply | null} */
export function decodeReply(frame) {
  const fields = unpack(frame);
  const shape = REPLIES[fields.type];
  return shape ? filled(fields, shape) : null;
}

/** @param {any} value @param {string} shape @returns {any} */
function filled(value, shape) {
  if (value === null) return null;
  if (shape.startsWith("[]")) {
    const inner = shape.slice(2);
    if (Array.isArray(value)) return value.map((item) => filled(item, inner));
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, filled(item, inner)]));
  }
  const [defaults, parts] = SHAPES[shape];
  const whole = { ...defaults, ...value };
  for (const [name, part] of Object.entries(parts)) whole[name] = filled(whole[name], part);
  return whole;
}
