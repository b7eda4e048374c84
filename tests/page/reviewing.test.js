import assert from "node:assert/strict";
import test from "node:test";
import { reviewer } from "../../client/thieves_web/static/pages/replay/reviewing.js";

test("a review that is still on its way is not shown as the next player's", async () => {
  const answers = [];
  let dialog;
  const app = {
    client: { state: { latest: {} } },
    send: () => new Promise((answer) => answers.push(answer)),
    ask(_title, view) {
      dialog = () => JSON.stringify(view());
    },
  };
  const reviews = reviewer(app, (_game, found) => found.summary);
  const [hers, mine] = ["Hana", "Lena"].map((player) => reviews.open({ record: { player } }));
  answers[0]({ summary: "Well played." });
  await hers;
  assert.match(dialog(), /Looking for lessons/);
  answers[1]({ summary: "Two lessons." });
  await mine;
  assert.match(dialog(), /Lena.*Two lessons/);
});
