/** The page's side of reconnecting.json, whose steps test_reconnecting.py describes. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pack, unpack } from "../../client/thieves_web/static/protocol/msgpack.js";

const { usual, cases } = JSON.parse(readFileSync(new URL("reconnecting.json", import.meta.url), "utf8"));

class FakeSocket {
  static OPEN = 1;
  static latest;
  readyState = 0;
  unanswered = [];
  sent = [];

  constructor() {
    FakeSocket.latest = this;
  }

  /** Lets the client in, if it has just dialled. */
  admit() {
    if (this.readyState === FakeSocket.OPEN) return;
    this.readyState = FakeSocket.OPEN;
    this.onopen();
    this.sent = [];
    this.answer({ type: "greeting", version: 1 });
    this.answer({ type: "welcome" });
  }

  send(frame) {
    // The page spells out `auto`, which is false here and so at its default.
    const { id, auto: _, ...request } = unpack(frame);
    if (request.type === "ping") return;
    this.unanswered.push(id);
    this.sent.push(request);
  }

  hear(fields) {
    this.onmessage({ data: pack({ ...usual[fields.type], ...fields }) });
  }

  answer(fields) {
    this.hear({ ...fields, id: this.unanswered.shift() });
  }

  close() {}
}

Object.assign(globalThis, { WebSocket: FakeSocket, history: { replaceState() {} }, location: {} });
const { Client } = await import("../../client/thieves_web/static/client/client.js");

for (const [name, steps] of Object.entries(cases)) {
  test(name, ({ mock }) => {
    mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
    mock.method(performance, "now", () => 0);
    const client = new Client("ws://127.0.0.1/", { name: "Ana", secret: new Uint8Array(16) }, () => {});
    const settled = [];
    const note = (outcome) => settled.push(outcome.code ?? outcome.type);
    const acts = {
      ask: (request) => client.submit(request, note),
      play: (move) => client.play(move, false, note),
      leave: () => client.leave(),
      hear: (fields) => FakeSocket.latest.hear(fields),
      answer: (fields) => FakeSocket.latest.answer(fields),
      drop() {
        settled.length = 0;
        FakeSocket.latest.onclose();
      },
      sent: (expected) => assert.deepEqual(FakeSocket.latest.sent.splice(0), expected),
      settled: (expected) => assert.deepEqual(settled.splice(0), expected),
    };
    for (const [act, argument] of steps) {
      mock.timers.tick(2000);
      FakeSocket.latest.admit();
      acts[act](argument);
    }
  });
}
