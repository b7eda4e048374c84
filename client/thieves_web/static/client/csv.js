/** CSV as the protocol's spreadsheets.py writes it, for a mail merge whose columns the server must not keep. */

/** @param {string} text */
const isFormula = (text) => /^(?:[ "]|\u200c|\u200d)*[=+\-@]/.test(text.normalize("NFKC"));

/** @param {string[][]} rows @param {boolean} semicolons */
export function spellCsv(rows, semicolons) {
  const [own, other] = semicolons ? ";," : ",;";
  /** A spreadsheet that splits on the other separator starts a new cell there. @param {string} text */
  function cell(text) {
    const safe = text
      .split(other)
      .map((it) => (isFormula(it) ? `'${it}` : it))
      .join(other);
    return safe.includes(own) || /["\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  }
  return `\ufeff${rows.map((row) => `${row.map(cell).join(own)}\r\n`).join("")}`;
}
