import assert from "node:assert/strict";
import test from "node:test";
import { Socket } from "../../client/thieves_web/static/client/socket.js";

const OUTAGES = {
  refuses: () => Promise.reject(new TypeError("refused")),
  "is behind a proxy that says 502": async () => ({ ok: false, status: 502 }),
  "never answers": () => new Promise(() => {}),
};

for (const [name, outage] of Object.entries(OUTAGES)) {
  test(`while the server ${name} no more websockets fail, and one is dialled soon after it is back`, async ({
    mock,
  }) => {
    const dialled = [];
    let answer = outage;
    globalThis.WebSocket = class {
      close() {}
      constructor() {
        dialled.push(this);
      }
    };
    mock.method(globalThis, "fetch", () => answer());
    mock.method(performance, "now", () => 0);
    mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
    async function pass(seconds) {
      for (let tenth = 0; tenth < 10 * seconds; tenth++) {
        mock.timers.tick(100);
        await new Promise(setImmediate);
      }
    }
    new Socket("ws://127.0.0.1/", { lost() {} });
    dialled[0].onclose();
    await pass(120);
    assert.equal(dialled.length, 1);
    answer = async () => ({ ok: true, status: 200 });
    await pass(7);
    assert.equal(dialled.length, 2);
  });
}
