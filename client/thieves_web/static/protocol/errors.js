/** Something was turned down. `code` and `fields` are for programs, and the message is for people. */
export class Refusal extends Error {
  /** @param {string} code @param {string} reason @param {Partial<Wire.Refused>} [details] */
  constructor(code, reason, { fields = {}, template = "" } = {}) {
    super(reason);
    this.code = code;
    this.fields = fields;
    this.template = template || reason;
  }

  /** The message, with its fields spelt my own way. @param {(name: string, value: string) => string} spell */
  spelt(spell) {
    return this.template.replace(/\{(\w+)\}/g, (whole, name) =>
      Object.hasOwn(this.fields, name) ? spell(name, this.fields[name]) : whole,
    );
  }
}

/** Anything but a refusal is a bug, and goes on to the console. @param {unknown} error */
export function asRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}
