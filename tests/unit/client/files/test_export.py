"""CSV as spreadsheets read it."""

import csv
import io

import pytest

from thieves_client.files.export import spell_csv


@pytest.mark.parametrize("semicolons", [False, True])
def test_no_name_becomes_a_formula_whichever_separator_the_spreadsheet_expects(semicolons):
    names = ["=1+1", "+1", "-2", "@SUM(A1)", "＝1+1", "x;=1+1", "x,=1+1", 'Zoë "Z"']
    data = spell_csv([[name, 2.5] for name in names], semicolons)
    assert data.startswith(b"\xef\xbb\xbf")
    for delimiter in ",;":
        rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=delimiter))
        assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@", "＝"))]
        if delimiter == ",;"[semicolons]:
            assert rows[-1] == ['Zoë "Z"', "2,5" if semicolons else "2.5"]
