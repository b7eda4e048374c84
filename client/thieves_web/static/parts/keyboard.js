/** Which of the page's keys a press means, on any layout and with Caps Lock. */

/** What the keys in these places type on a US keyboard. @type {Record<string, string | undefined>} */
const PLACES = { Minus: "-", Equal: "=", BracketRight: "]", Slash: "/" };

/** A character that is one of our keys means itself. Any other means the key in its place. @param {KeyboardEvent} event */
export function keyOf(event) {
  const { key, code, shiftKey, altKey } = event;
  const place = /^(?:Key|Digit)(.)$/.exec(code)?.[1] ?? PLACES[code];
  // Where digits need Shift, as in France, their keys work without it, even the one that types a hyphen.
  const digit = code.startsWith("Digit") && !shiftKey && !altKey && !event.getModifierState("AltGraph");
  const meant = (digit || !/^([a-z\d=\]/?-]|(?!Dead|Process)\w{2,})$/i.test(key) ? place : key) ?? key;
  if (!/^[a-z]$/i.test(meant)) return meant;
  return shiftKey ? meant.toUpperCase() : meant.toLowerCase();
}
