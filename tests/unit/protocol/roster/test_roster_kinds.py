"""Rosters from spreadsheets, forms and sign-up sites, in several languages and encodings."""

import re

import pytest

from thieves_protocol.errors import BadInput
from thieves_protocol.roster import read_roster

BOTH = ["Ana Ruiz", "Ben Cole"]


def read(text, *columns):
    return read_roster(text.encode(), columns)


@pytest.mark.parametrize(
    "heading",
    [
        *("Nom", "Nombre", "Nome", "Naam", "Namn", "Navn", "Nimi", "Név", "Jméno", "ФИО", "Spieler/in"),
        *("Imię i nazwisko", "Nom et prénom", "Nombre y apellidos", "Nome e cognome", "Vor- und Nachname"),
        *("Ad Soyad", "Ονοματεπώνυμο", "Attendee Name", "Name of player", "Nom du joueur", "Member name *"),
        *("What is your name?", "What's your full name?", "Wie heißt du?", "¿Cuál es tu nombre?", "Username"),
        *("First and last name", '"Your name, please"', "Which name should we show on the board?"),
    ],
)
def test_a_heading_is_known_alone_or_among_others(heading):
    assert read(f"{heading}\nAna Ruiz\nBen Cole").names == BOTH
    roster = read(f"Team name,{heading},Email\nOwls,Ana Ruiz,a@example.org\nBats,Ben Cole,")
    assert roster.names == BOTH
    assert "{column}" in roster.notes[0]


@pytest.mark.parametrize(
    "headings",
    [
        *("Name;Vorname", "Nachname;Vorname", "Surname;Name", "Nom;Prénom", "Apellidos;Nombre", "Last;First"),
        *("Cognome;Nome", "Sobrenome;Nome", "Achternaam;Voornaam", "Efternamn;Förnamn", "Nazwisko;Imię"),
        *(
            "Фамилия;Имя",
            "Příjmení;Jméno",
            "Nume;Prenume",
            "Prezime;Ime",
            "Attendee surname;Attendee first name",
        ),
        "What is your last name?;What is your first name?",
    ],
)
def test_a_name_in_parts_is_joined_with_the_first_name_first(headings):
    assert read(f"{headings}\nRuiz;Ana\nCole;Ben").names == BOTH


@pytest.mark.parametrize(
    "text",
    [
        "Name,Surname\nAna Ruiz,Ruiz\nBen Cole,Cole",
        "Name,Last\nAna Ruiz,won\nBen Cole,lost",
        "Name (Prefix),Name (First),Name (Middle),Name (Last)\nDr,Ana,,Ruiz\n,Ben,J,Cole",
        "First name,Name\nAna,Ana Ruiz\nBen,Ben Cole",
        "Name,First name,Last name\nAna Ruiz,Anita,Ruiz\nBen Cole,Benjamin,Cole",
        "Name,First name,Last name\n,Ana,Ruiz\n,Ben,Cole",
        "Player #,First name,Last name\n1,Ana,Ruiz\n2,Ben,Cole",
        "Username,Who are you?\na@example.org,Ana Ruiz\nb@example.org,Ben Cole",
        "Buyer first name,First name,Last name,Role\nJo,Ana,Ruiz,Player\nJo,Ben,Cole,Player",
        'Time,"Your name\n(as on the board)"\n18:02,Ana Ruiz\n18:05,Ben Cole',
        "| Name | Club |\n| --- | --- |\n| Ana Ruiz | A |\n| Ben Cole | B |",
    ],
)
def test_the_column_that_holds_names_is_found_among_lookalikes(text):
    assert read(text).names == BOTH


def test_names_in_three_parts():
    assert read("Achternaam;Tussenvoegsel;Voornaam\nDijk;van;Jan\nBos;;Els").names == [
        "Jan van Dijk",
        "Els Bos",
    ]
    assert read("Nombre;Apellido 1;Apellido 2\nAna;Ruiz;Gil").names == ["Ana Ruiz Gil"]


@pytest.mark.parametrize(
    "names",
    [
        ["Nick", "Ana"],
        ["Ana", "Ime", "Total"],
        ["Ana", "Smith, Nick", "Bo"],
        ["No Name", "Page", "Count Basie"],
    ],
)
def test_people_named_like_headings_or_footers_stay(names):
    assert read("\n".join(names)).names == names


@pytest.mark.parametrize(
    "line",
    ["{}, {}", "{}\t{}", "{} <{}>", '"{}" <{}>,', "{} ({})", "{} - {}", "{} {}", "{1};{0}", '"{}","{}"'],
)
def test_an_address_beside_a_name_is_another_column(line):
    roster = read(f"{line.format('Ana Ruiz', 'a@example.org')}\nBen Cole")
    assert roster.entries == [("Ana Ruiz", ("a@example.org",)), ("Ben Cole", ("",))]
    assert roster.headings == ("Email",)


def test_the_recipients_of_a_message():
    assert read("Ana Ruiz <a@example.org>; Ben Cole <b@example.org>").names == BOTH


def test_the_other_columns_come_with_their_headings():
    roster = read("Nr;Name;Vorname;;E-Mail;\n1;Ruiz;Ana;WFM;a@example.org;\n2;Cole;Ben")
    assert roster.headings == ("Nr", "Column 4", "E-Mail")
    assert roster.entries == [("Ana Ruiz", ("1", "WFM", "a@example.org")), ("Ben Cole", ("2", "", ""))]


@pytest.mark.parametrize(
    "footer",
    ["Total: 2", "2 players", "Exported on 1 May", "Page 1 of 1", "See https://example.org", "Gesamt 2"],
)
@pytest.mark.parametrize(
    "body",
    ["Ana Ruiz\nBen Cole", "Name,Club\nAna Ruiz,A\nBen Cole,B", "No,Name\n1,Ana Ruiz\n2,Ben Cole\n,"],
)
def test_a_footer_is_left_out_and_said(body, footer):
    roster = read(f"{body}\n{footer}")
    assert roster.names == BOTH
    assert footer in roster.notes[-1]


def test_what_may_be_a_title_is_kept_and_said():
    for text in ("Teilnehmerliste\nAna\nBo", "Tuesday\n\nAna\nBo"):
        assert "is a title" in read(text).notes[0]
    assert read("Ana\n\nBo\n\nCy").notes == []


def test_a_line_that_stands_apart_is_kept_and_said():
    for text in ("Name,Club\nAna,A\nBo,B\n\nCy", "Ana\nBo\n\nCy"):
        roster = read(text)
        assert roster.names == ["Ana", "Bo", "Cy"]
        assert "if 'Cy' is a footer" in roster.notes[0]


@pytest.mark.parametrize(
    ("heading", "yes", "no"),
    [
        ("RSVP", "Yes", "No"),
        ("Attendee Status", "Attending", "Not Attending"),
        ("Order status", "Paid", "Cancelled"),
        ("Can you attend?", "Yes, I'll be there", "Sorry, can't make it"),
        ("Teilnahme", "", "Nein"),
        ("Réponse", "Accepté", "Refusé"),
    ],
)
def test_someone_who_declined_is_left_out_and_said(heading, yes, no):
    roster = read(f"Name;{heading};Paid\nAna Ruiz;{yes};No\nCy;{no};No\nBen Cole;{yes};No")
    assert roster.names == BOTH
    assert roster.notes[:-1] == [f"line 3 is left out: 'Cy' has '{no}' under '{heading}'"]


def test_a_doubtful_reply_is_kept_and_said():
    roster = read("Name,RSVP,Coming to dinner?\nAna Ruiz,Maybe,No\nBen Cole,Yes,No")
    assert (roster.names, roster.notes[0]) == (BOTH, "line 2 is kept: 'Ana Ruiz' has 'Maybe' under 'RSVP'")


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Name,Known as\nA,Ana Ruiz\nB,Ben Cole", ["known AS"]),
        ("Name,Name\nA,Ana Ruiz\nB,Ben Cole", ["2"]),
        ("姓,名\nRuiz,Ana\nCole,Ben", ["名", "姓"]),
        ("Ruiz,Ana\nCole,Ben", ["2", "1"]),
        ("番号,氏名\n1,Ana Ruiz\n2,Ben Cole", ["2"]),
        ("Tuesday\nWho\nAna Ruiz\nBen Cole", ["Who"]),
    ],
)
def test_columns_can_be_given(text, columns):
    assert read(text, *columns).names == BOTH


@pytest.mark.parametrize(
    ("text", "columns", "words"),
    [
        ("Name,Club\nAna,A", ["Who"], "no column is headed 'Who': it has 'Name', 'Club'"),
        ("Name,Club\nAna,A", ["3"], "no column 3"),
        ("Ana\nb@example.org", [], "line 2: 'b@example.org' is an address"),
        ("Name,Club\nAna,A\nb@example.org,B", [], "line 3: 'b@example.org' is an address"),
        ("Ana\nBen, b@example.org\nCy\nDi, dieg", [], "line 4 has several cells"),
        ("Ana,Leeds\nNick,York\nBo,Hull", [], "line 1 has several cells"),
        ("Ana,Member\nBo,Member", [], "line 1 has several cells"),
        ("Name,Email\nAna,a@example.org\n\n,b@example.org", [], "line 4 has no name"),
        ("Name,RSVP\nAna,No", [], "no names in it; line 2 is left out"),
        ("<html><table><tr><td>Ana", [], "a web page"),
    ],
)
def test_what_cannot_be_guessed_is_refused(text, columns, words):
    with pytest.raises(BadInput, match=words):
        read(text, *columns)


WESTERN = ["José Peña", "Zoë Müller", "François Lefèvre", "Søren Kjær", "Åsa Öberg", "João Gonçalves"]
SAVED = {
    "windows-1252": [
        *WESTERN,
        "Þór Guðmundsson",
        "Niccolò Forlì",
        "Seán O’Brien",
        "Eva Groß",
        "Miloš",
        "Èric",
    ],
    "windows-1250": ["Łukasz Wąs", "Jiří Dvořák", "Ivan Petrović", "Věra Černá", "Paweł Woźniak", "Kamiński"],
    "windows-1251": ["Иван Орлов", "Олексій Їжак", "АННА БЕЛОВА", "Ђорђе Јовић"],
    "windows-1253": ["Γιώργος Παππάς", "Μαρία Νικολάου"],
    "windows-1254": ["Ayşe Yılmaz", "Çağrı Doğan"],
    "mac-roman": ["José Peña", "Zoë Müller", "François Lefèvre", "Søren Kjær"],
    "cp850": ["Jörg Müller"],
    "koi8-r": ["Иван Орлов"],
}


@pytest.mark.parametrize("encoding", SAVED)
def test_a_legacy_encoding_is_guessed_and_said(encoding):
    data = "\r\n".join(["Name", *SAVED[encoding]]).encode(encoding)
    roster = read_roster(data)
    assert roster.names == SAVED[encoding]
    named = re.search(r"was read as (\S+), which gives '(.*)'; {encoding}", roster.notes[0])
    assert (read_roster(data, encoding=named[1]).names, named[2]) == (roster.names, roster.names[0])


@pytest.mark.parametrize("encoding", SAVED)
def test_one_name_may_be_too_little_to_guess_from_but_is_never_misread_in_silence(encoding):
    for name in SAVED[encoding]:
        assert "{encoding}" in read_roster(f"Name\r\n{name}".encode(encoding)).notes[0]


def test_an_encoding_can_be_given():
    data = "Ana\nGergő".encode("cp1250")
    assert read_roster(data, encoding="windows-1250")[::2] == ([("Ana", ()), ("Gergő", ())], [])
    for encoding, words in (
        ("utf-8", "line 2 is not text in"),
        ("klingon", "not an enc"),
        ("zip", "not an enc"),
    ):
        with pytest.raises(BadInput, match=words):
            read_roster(data, encoding=encoding)


def test_names_that_were_garbled_before_they_were_saved_are_said():
    roster = read("JosÃ©\n?ukasz\nÅsa")
    assert roster.names == ["José", "?ukasz", "Åsa"]
    assert [note[:6] for note in roster.notes] == ["line 1", "line 2"]


def test_an_applicant_who_was_turned_down_is_left_out_and_every_status_is_counted():
    roster = read("name,company,status\nAna Ruiz,Owl,PENDING\nBen Cole,Bat,PENDING\nCy Dunn,Elk,DENIED")
    assert roster.names == BOTH
    assert roster.notes[0] == "line 4 is left out: 'Cy Dunn' has 'DENIED' under 'status'"
    assert ["'status': 'PENDING' (2), 'DENIED' (1);" in note for note in roster.notes[1:]] == [True]


@pytest.mark.parametrize(
    ("heading", "yes", "no"),
    [("Tila", "hyväksytty", "hylätty"), ("結果", "承認", "却下"), ("OK", "1", "0"), ("Zugelassen", "✓", "✗")],
)
def test_statuses_are_pointed_out_in_any_language(heading, yes, no):
    roster = read(f"Name;{heading};Rating\nAna Ruiz;{yes};1500\nBen Cole;{yes};1600\nCy Dunn;{no};1700")
    assert [f"'{heading}': '{yes}' (2), '{no}' (1);" in note for note in roster.notes] == [True]


def test_a_mark_beside_a_name_in_a_bare_list_is_pointed_out():
    assert "line 2 is kept" in read("Ana Ruiz\nBen Cole (denied)\nCy Dunn (Owls)").notes[-1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Prénom Nom Naissance\nAna Ruiz 03/04/1991\nBen Cole 12/11/1980", "line 1 has headings"),
        ("Spring meeting\nName Club\nAna Ruiz Owls\nBen Cole Bats", "line 2 has headings"),
        ("Player Rating\nAna 1500\nBen 1600", "line 1 has headings"),
        ("Name Email\nAna Ruiz a@example.org\nBen Cole b@example.org", "line 1 has headings"),
        ("Ana Ruiz     Owls\nBen Cole     Bats", "only spaces"),
        ("Ana Ruiz 1991-04-03\nBen Cole 1980-11-12", "line 1: .* a date"),
        ("Name\nAna Ruiz\nBen Cole 555-0123", "line 3: .* phone"),
    ],
)
def test_columns_with_only_spaces_between_them_are_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Given Name,Family Name\nAna Ruiz,Ana,Ruiz\n,Ben,Cole",
        "First Name,Last Name,Display Name\nAna,Ruiz,Ana Ruiz\n,,Ben Cole",
        "Vorname;Nachname;Anzeigename\nAna;Ruiz;\n;;Ben Cole",
    ],
)
def test_a_row_with_an_empty_name_takes_it_from_its_other_columns_of_names(text):
    assert read(text).names == BOTH


@pytest.mark.parametrize("above", ["sep=,", "# Exported: today\n# Source: a form"])
def test_what_a_program_writes_above_a_bare_list_is_nobody(above):
    assert read(f'{above}\n"Ana Ruiz"," a@example.org"\nBen Cole, b@example.org').names == BOTH


def test_a_first_line_that_alone_has_no_address_may_be_a_title():
    assert "is a title" in read("People,\nAna Ruiz, a@example.org\nBen Cole, b@example.org").notes[0]


def test_a_name_that_is_broken_over_two_lines_is_not_two_people():
    with pytest.raises(BadInput, match="line 2: a quotation mark"):
        read('Name\n"Ana\nRuiz"\nBen Cole')
