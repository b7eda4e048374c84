import assert from "node:assert/strict";
import test from "node:test";
import { Fetched } from "../../client/thieves_web/static/client/fetched.js";

function calendar(context) {
  const [asked, timers] = [[], []];
  context.mock.method(globalThis, "setTimeout", (act) => timers.push(act));
  const client = { submit: (request, settle) => asked.push({ request, settle }) };
  return { asked, rest: () => timers.shift()(), fetched: new Fetched(client, "calendar") };
}

test("it asks once for each version", (context) => {
  const { asked, rest, fetched } = calendar(context);
  fetched.want("May", 5);
  asked[0].settle({ type: "calendar" });
  rest();
  fetched.want("May", 5);
  assert.equal(asked.length, 1);
  assert.deepEqual(fetched.answer, { type: "calendar" });
});

test("of the versions that come while it waits, it asks only for the last", (context) => {
  const { asked, rest, fetched } = calendar(context);
  for (const month of ["May", "June", "July"]) fetched.want(month, month);
  asked[0].settle({ type: "calendar" });
  assert.equal(asked.length, 1);
  rest();
  assert.deepEqual(
    asked.map((it) => it.request),
    ["May", "July"],
  );
});

test("a refusal leaves the last answer standing", (context) => {
  const { asked, rest, fetched } = calendar(context);
  fetched.want("May", 5);
  asked[0].settle({ type: "calendar" });
  rest();
  fetched.want("June", 6);
  asked[1].settle(new Error("too fast"));
  assert.deepEqual(fetched.answer, { type: "calendar" });
});
