/** Something was turned down. `code` is for programs, and the message is fit to show to a person. */
export class Refusal extends Error {
  /** @param {string} code @param {string} reason */
  constructor(code, reason) {
    super(reason);
    this.code = code;
  }
}

/** Anything but a refusal is a bug, and goes on to the console. @param {unknown} error */
export function asRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}
