import io
import json

import pytest

from tests.unit.protocol.fuzz import damaged, survivors
from thieves_protocol.errors import BadInput
from thieves_protocol.records import MAX_RECORD_CHARACTERS, Record, parse_record, record_lines, spell_record

RECORDS = [
    Record(game="forty-thieves", number="7", player="Zoë", moves=["draw", "w>f"], times=[5, 90]),
    Record(format=1, game="indian", seed="ab" * 32, take_back=True),
    Record(game="lucas", columns=[["AS", "2H"], []], hidden=[1, 0], stock=["KD"]),
]
LINES = list(map(spell_record, RECORDS))


def opened(content):
    return io.BufferedReader(io.BytesIO(content))


def read_file(content):
    return [parse_record(line) for _, line in record_lines(opened(content))]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_is_read_as_any_shell_writes_it(encoding, ending):
    assert read_file(ending.join(LINES).encode(encoding)) == RECORDS


@pytest.mark.parametrize("indent", [0, 2, "\t"])
def test_records_may_be_indented_over_several_lines_alone_or_in_a_list(indent):
    fields = [json.loads(line) | {"note": {"text": '}"{{'}} for line in LINES]
    apart = "\r\n".join(json.dumps(it, indent=indent) for it in fields)
    assert read_file(f"{apart}\n{LINES[0]}".encode()) == [*RECORDS, RECORDS[0]]
    assert read_file(json.dumps(fields, indent=indent).encode()) == RECORDS


def test_a_record_that_is_cut_short_does_not_swallow_the_next():
    content = f'{{"game": "lucas",\n{LINES[0]}\n{{oops\nwords\n{{\n"game":'.encode()
    assert list(record_lines(opened(content))) == [
        (1, '{"game": "lucas",'),
        (2, LINES[0]),
        (3, "{oops"),
        (4, "words"),
        (5, '{\n"game":'),
    ]


def test_a_mistake_in_an_indented_record_is_named_by_its_line():
    with pytest.raises(BadInput, match="the record's line 3"):
        read_file(b'{\n "game": "lucas"\n "number": 1\n}')


def test_an_indented_record_without_end_is_refused():
    with pytest.raises(BadInput, match="line 1: a record has at most"):
        read_file(b"{\n" + (b"x" * 999 + b"\n") * (MAX_RECORD_CHARACTERS // 500))


def test_blank_lines_are_passed_over_but_counted():
    assert list(record_lines(opened(b"a\n\n \n\xef\xbb\xbfb"))) == [(1, "a"), (4, "b")]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("{", "not JSON"),
        ("[]", "not a record"),
        ("{}", "game"),
        ('{"game": "lucas", "moves": "draw"}', "moves"),
        ('{"format": 2, "game": {}}', "newer Thieves"),
        pytest.param("[" * 100_000, "too deep", id="deep"),
        pytest.param("9" * 100_000, "too long", id="long number"),
        pytest.param(" " * (MAX_RECORD_CHARACTERS + 1), "at most", id="long line"),
    ],
)
def test_a_line_that_is_no_record_is_refused_with_the_reason(line, reason):
    with pytest.raises(BadInput, match=reason):
        parse_record(line)


def test_a_line_without_end_is_refused():
    with open("/dev/zero", "rb") as file, pytest.raises(BadInput, match="line 1: a record has at most"):
        list(record_lines(file))


def test_a_damaged_record_is_read_or_refused():
    for record in survivors(parse_record, damaged(LINES, 8_000)):
        assert parse_record(spell_record(record)) == record


def test_a_damaged_file_is_read_or_refused():
    files = ["\n".join(LINES).encode(encoding) for encoding in ("utf-8", "utf-16", "utf-16-be")]
    for records in survivors(read_file, damaged(files, 3_000)):
        assert all(isinstance(record, Record) for record in records)
