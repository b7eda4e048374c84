"""Rosters through the command, and workbooks, which are opened in a process of their own."""

import io
import struct
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.support.servers import CLIENT
from thieves_protocol.errors import BadInput
from thieves_protocol.roster import read_roster

SAMPLES = Path(__file__).parents[4] / "shared" / "rosters"
ROWS = [["Tuesday Club"], [], ["No.", "Name", "Email"], [1, "Ruiz, Ana", "a@example.org"], [2, "Łukasz Wąs"]]


def archive(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as it:
        for name, text in files.items():
            it.writestr(name, text)
    return data.getvalue()


def xlsx(sheets, more=""):
    def cell(place, value):
        if isinstance(value, int):
            return f'<c r="{place}"><v>{value}</v></c>'
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'

    def sheet(rows):
        body = "".join(
            f'<row r="{y}">{"".join(cell(f"{x}{y}", it) for x, it in zip("ABC", row, strict=False))}</row>'
            for y, row in enumerate(rows, 1)
        )
        return f"<worksheet><sheetData>{body}{more}</sheetData></worksheet>"

    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = "".join(f'<sheet name="{it}" r:id="{it}"/>' for it in sheets)
    links = "".join(
        f'<Relationship Id="{it}" Type="{office}/worksheet" Target="worksheets/{it}.xml"/>' for it in sheets
    )
    root = f'<Relationship Id="book" Type="{office}/officeDocument" Target="xl/workbook.xml"/>'
    return archive(
        {f"xl/worksheets/{title}.xml": sheet(rows) for title, rows in sheets.items()}
        | {"xl/workbook.xml": f'<workbook xmlns:r="{office}"><sheets>{listed}</sheets></workbook>'}
        | {"xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>"}
        | {"_rels/.rels": f"<Relationships>{root}</Relationships>"}
    )


def ods(sheets, repeats=1):
    def row(cells):
        start = f'<table:table-cell office:value-type="string" table:number-columns-repeated="{repeats}">'
        body = "".join(f"{start}<text:p>{it}</text:p></table:table-cell>" for it in cells)
        return f'<table:table-row table:number-rows-repeated="{repeats}">{body}</table:table-row>'

    tables = "".join(
        f'<table:table table:name="{title}">{"".join(map(row, rows))}</table:table>'
        for title, rows in sheets.items()
    )
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content>{tables}</office:document-content>",
        }
    )


def xls(sheets):
    """Records of Excel 97, as the one stream of a compound file."""

    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def part(kind, records):
        return record(0x809, struct.pack("<HH12x", 0x600, kind)) + b"".join(records) + record(0x0A)

    def label(y, x, text):
        return record(0x204, struct.pack("<HHHHB", y, x, 0, len(text), 1) + text.encode("utf-16-le"))

    def listing(title, start):
        return record(0x85, struct.pack("<IHBB", start, 0, len(title), 1) + title.encode("utf-16-le"))

    def entry(name, kind, child, start, size):
        links = struct.pack("<HBBiii", 2 * len(name) + 2, kind, 1, -1, -1, child)
        return name.encode("utf-16-le").ljust(64, b"\0") + links + struct.pack("<36xiQ", start, size)

    start, listed, body = len(part(5, [listing(title, 0) for title in sheets])), [], b""
    for title, rows in sheets.items():
        listed.append(listing(title, start + len(body)))
        body += part(16, [label(y, x, str(it)) for y, row in enumerate(rows) for x, it in enumerate(row)])
    head = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x", 0x3E, 3, 0xFFFE, 9, 6)
    head += struct.pack("<9i", 1, 1, 0, 4096, -2, 0, -2, 0, 0)
    sectors = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    folder = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    stream = (part(5, listed) + body).ljust(4096, b"\0")
    return head.ljust(512, b"\xff") + sectors.ljust(512, b"\xff") + folder.ljust(512, b"\0") + stream


def check(*words, data=None):
    command = [*CLIENT, "event", "roster", "--check", *words]
    done = subprocess.run(command, input=data, capture_output=True, timeout=60)
    return done.stdout.decode().splitlines(), done.stderr.decode()


@pytest.mark.parametrize("save", [xlsx, ods, xls])
def test_a_workbook_is_read_from_the_sheet_that_has_names(save):
    roster = read_roster(save({"About": [["Bring a laptop"]], "Members": ROWS}))
    assert roster.entries == [("Ruiz, Ana", ("1", "a@example.org")), ("Łukasz Wąs", ("2", ""))]
    assert roster.headings == ("No.", "Email")
    assert "only 'Members' was read" in roster.notes[0]
    assert "header on line 3" in roster.notes[1]


@pytest.mark.parametrize(
    "make",
    [
        lambda: xlsx({"Members": ROWS}, " " * 40_000_000),
        lambda: xlsx({"Members": ROWS}, '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
        lambda: ods({"Members": ROWS}, repeats=4000),
    ],
    ids=["unpacked", "a far corner", "repeated"],
)
def test_a_small_file_of_a_vast_workbook_is_refused(make):
    with pytest.raises(BadInput, match="too large"):
        read_roster(make())


@pytest.mark.parametrize(
    "data", [archive({"word/document.xml": "<a/>"}), xls({"Members": ROWS})[:700]], ids=len
)
def test_a_document_or_a_damaged_workbook_is_refused(data):
    with pytest.raises(BadInput, match="not a workbook, or it is damaged"):
        read_roster(data)


def test_guesses_go_to_standard_error_and_options_settle_them():
    data = "Nom;Alias\nGergő;Erős\n".encode("cp1250")
    names, said = check("-", data=data)
    assert (len(names), "--encoding" in said, "--column" in said) == (1, True, True)
    assert check("-", "--encoding", "cp1250", "--column", "alias", data=data) == (["Erős"], "")


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="there is no folder of sample rosters beside the project")
@pytest.mark.parametrize(
    ("file", "names"),
    {
        "german.csv": "Jörg Maier, Eva Groß, Tim Vogel",
        "name-surname.csv": "Ana Ruiz, Ana Cole",
        "french-one-column.csv": "Zoé Petit, Léo Roux",
        "one-column.csv": "Ana Ruiz, Ben Cole",
        "form-question.csv": "Ana Ruiz, Ben Cole",
        "form-empty-name-column.csv": "Ana Ruiz, Ben Cole",
        "names-with-email.txt": "Ana Ruiz, Ben Cole",
        "usernames.csv": "ana_r, benc",
        "title-and-footer.csv": "Ruiz Ana, Åberg Eva",
        "ticket-site.csv": "Ana Ruiz, Ben Cole",
        "tabs-named-xls.xls": "Ana R., Ben",
        "workbook.xlsx": "Ana Ruiz, Łukasz Wąs",
        "windows-1250.csv": "Łukasz Wąs, Małgorzata Żak",
        "windows-1251.csv": "Иван Орлов, Анна Белова",
        "mac-roman.csv": "José Peña, Zoë Müller",
    }.items(),
)
def test_sample_files(file, names):
    assert read_roster((SAMPLES / file).read_bytes()).names == names.split(", ")
