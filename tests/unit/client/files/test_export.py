"""CSV as spreadsheets read it."""

import csv
import io
import json

import pytest

from tests.unit.server.domain.event.event_driver import EventDriver
from tests.unit.server.service.exports.test_html import report, results
from thieves_client.files.export import as_json, write
from thieves_protocol.errors import ThievesError
from thieves_protocol.spreadsheets import spell_csv
from thieves_server.service.exports.html import as_html
from thieves_server.service.exports.spreadsheets import as_csv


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


def exports(driver):
    found = report(driver)
    records = b'{"game":"lucas","number":"1","moves":[]}\n'
    return [
        as_csv(found),
        as_csv(found, True),
        as_html(*results(driver)),
        json.dumps(as_json(found, [], {})).encode(),
        records,
    ]


def test_an_export_replaces_an_earlier_one_of_its_kind(tmp_path):
    driver = EventDriver("swiss", ["Ana", "Bob", "Cy", "Dee"])
    earlier = exports(driver)
    driver.round(len)
    for number, (old, new) in enumerate(zip(earlier, exports(driver), strict=True)):
        for content in (old, new, new):
            write(content, file := tmp_path / str(number))
            assert file.read_bytes() == content


@pytest.mark.parametrize(
    "mine",
    [
        "Name,Email\r\nAna,ana@example.org\r\n",
        "\ufeffName,Invite,Link\r\nAna,x,y\r\n",
        "\ufeffPlace,Name,Points,Cards home,Status,Paid\r\n1,Ana,3,40,in,yes\r\n",
        "<!doctype html>\n<title>Our club</title>",
        '{"game":"lucas","number":"2","moves":[]}\n',
        "SQLite format 3\0",
    ],
)
def test_an_export_replaces_nothing_else(tmp_path, mine):
    (file := tmp_path / "members.csv").write_bytes(mine.encode())
    for export in exports(EventDriver("swiss", ["Ana", "Bob", "Cy", "Dee"])):
        with pytest.raises(ThievesError, match="choose another name"):
            write(export, file)
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (mine.encode(), [file])
