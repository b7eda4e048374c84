import assert from "node:assert/strict";
import test from "node:test";
import { spellCsv } from "../../client/thieves_web/static/client/csv.js";

test("no cell becomes a formula, whichever separator a spreadsheet expects", () => {
  const rows = [["=1+1", "x;@y", "a,+1", 'Zoë "Z"', "\uff1d1"]];
  assert.equal(spellCsv(rows, false), `\ufeff'=1+1,x;'@y,"a,+1","Zoë ""Z""",'\uff1d1\r\n`);
  assert.equal(spellCsv(rows, true), `\ufeff'=1+1;"x;@y";a,'+1;"Zoë ""Z""";'\uff1d1\r\n`);
});
