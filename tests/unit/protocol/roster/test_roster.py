"""Rosters as people save them."""

import random

import pytest

from thieves_protocol.errors import BadInput
from thieves_protocol.roster import MAX_ROSTER_BYTES, read_roster
from thieves_protocol.spreadsheets import spell_csv
from thieves_protocol.text import clean_name, name_key

NAMES = ["Zoë O’Neil", "Müller, Jan", "Bo"]
TABLE = 'Name,Club\nZoë O’Neil,Leeds\n"Müller, Jan",York\nBo,\n'
LAYOUTS = {
    "commas": TABLE,
    "semicolons": "Club;NAME\nLeeds;Zoë O’Neil\nYork;Müller, Jan\n;Bo",
    "tabs": "#\t name \tPaid\n1\tZoë O’Neil\tyes\n2\tMüller, Jan\t1,50\n3\tBo\n4\t\tFALSE\n",
    "a title": f'"Tuesday, 7pm; bring a laptop",\nPlayers,\n,\n{TABLE}',
    "a hint": f"sep=,\n{TABLE}",
    "blank rows": TABLE.replace("\n", "\n\n , \n"),
    "a header on each page": TABLE.replace("Bo,", "Name,Club\nBo,"),
    "a total": TABLE + "Total,3",
    "pasted from a chat": f"```csv\n{TABLE}```\n",
    "padding": 'Name , Club\n Zoë O’Neil , Leeds\n "Müller, Jan" , York\nBo , \n',
    "a note of two lines": TABLE.replace("Leeds", '"came late\nlast week"'),
    "other names": 'Club name,Player name\nLeeds,Zoë O’Neil\nYork,"Müller, Jan"\n,Bo',
    "two columns of one name": 'Last name,First name\nO’Neil,Zoë\nJan,"Müller,"\n,Bo',
    "a bare list": "Zoë O’Neil\nMüller, Jan\n\n  Bo  \n",
    "a quoted list": '"Zoë O’Neil",,\n"Müller, Jan",,\n"Bo",,',
    "a numbered list": "Tonight:\n1. Zoë O’Neil\n2. Müller, Jan\n3) Bo",
    "one column": "Tuesday club\n\nName\nZoë O’Neil\nMüller, Jan\nBo\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_roster_reads_the_same_however_it_was_saved(layout):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"):
        for ending in ("\n", "\r\n", "\r"):
            assert read_roster(LAYOUTS[layout].replace("\n", ending).encode(encoding)).names == NAMES


def test_colours_from_a_terminal_and_the_end_mark_of_dos_are_no_part_of_a_name():
    assert read_roster("Zoë\n\x1b[32mBo\x1b[0m\n\x1a".encode()).names == ["Zoë", "Bo"]


def test_a_list_pasted_together_from_two_encodings_is_not_misread_in_silence():
    assert "{encoding}" in read_roster("Zoë\n".encode() + "José\n".encode("cp1252")).notes[0]


def test_a_stray_nul_that_passes_for_utf_16_is_not_misread_in_silence():
    data = "Name;Klub\r\nŁukasz Wąs\0;A\r\nMałgorzata Żak;B\r\n".encode("cp1250")
    assert "was read as utf-16" in read_roster(data).notes[0]
    assert read_roster("Zoë\nBo".encode("utf-16")).notes == []


def test_someone_called_player_is_not_taken_for_a_header():
    assert read_roster(b"Ana\nPlayer\nBo").names == ["Ana", "Player", "Bo"]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"Name\nAna\n\nBo\nANA ", "line 5: 'ANA' is on line 2 too"),
        ("Zoë\nZoe\u0308".encode(), "line 2: .* is on line 1 too"),
        (b"Ana,Leeds\nBo,York", "line 1 has several cells"),
        (b"Club\nName,name\nAna,Bo", "line 2: exactly one column"),
        (b"Name,Club\nAna,Leeds\nSmith, Jo,York", "line 3 has more cells"),
        (b"Name,Club\n,Leeds", "line 2 has no name"),
        (b'Name,Club\nAna,"Leeds\nBo,York', "line 2: a quotation mark"),
        (b"Ana\n" + b"x" * 33, "line 2: a name has at most 32"),
        (b"Ana\nHard (bot)", "line 2: only a bot"),
        (b"\n".join(b"P%d" % number for number in range(513)), "line 513: .* at most 512"),
        (b"No\n1\n2", "line 2 is a number"),
        (b"Name,Club\n", "no names"),
        (b"", "no names"),
        (b"PK\x03\x04xl/workbook", "save it as CSV"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "not text"),
        (b"\n" * (MAX_ROSTER_BYTES + 1), "at most 1,024 KiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_doubtful_roster_is_refused_with_its_line(data, words):
    with pytest.raises(BadInput, match=words):
        read_roster(data)


@pytest.mark.parametrize("tries", [300, pytest.param(3000, marks=pytest.mark.ci_only)])
def test_a_mangled_roster_gives_clean_names_or_one_line(tries):
    luck, read = random.Random(1), 0
    for _ in range(tries):
        data = bytearray(
            luck.choice(list(LAYOUTS.values())).encode(luck.choice(["utf-8", "utf-16", "cp1252"]))
        )
        for _ in range(luck.randint(1, 4)):
            at = luck.randrange(len(data) + 1)
            data[at : at + luck.randrange(4)] = luck.choice(
                [luck.randbytes(2), b'"', b"\n", b";", b"\x1b[2J", b""]
            )
        try:
            names = read_roster(bytes(data)).names
        except BadInput as error:
            assert str(error).isprintable() or not {"\n", "\x1b"} & set(str(error))
        else:
            read += 1
            assert [clean_name(name) for name in names] == names
            assert len(set(map(name_key, names))) == len(names)
    assert read > tries / 10


def test_an_export_can_be_read_back_as_a_roster():
    assert read_roster(spell_csv([("Place", "Name"), (1, "=1+1"), (2, NAMES[1])])).names == ["=1+1", NAMES[1]]
