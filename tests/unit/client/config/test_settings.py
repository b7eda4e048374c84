import pytest

from thieves_client.commands.options import load_settings
from thieves_client.config.settings import Settings, parse_settings, spell_settings
from thieves_protocol.errors import BadInput

TEXT = 'name = "Zoë"\npalette = "colour-blind"\n\n[keys]\ndraw = ["d", "Space"]\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_any_editors_file_reads_the_same(encoding, ending, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("THIEVES_HOME", str(tmp_path))
    (tmp_path / "settings.toml").write_bytes(TEXT.replace("\n", ending).encode(encoding))
    settings = load_settings()
    assert ("was read as" in capsys.readouterr().err) == (encoding == "cp1252")
    assert (settings.name, settings.palette) == ("Zoë", "colour-blind")
    assert settings.keys.actions["draw"] == ("d", "space")


def test_text_pasted_from_a_web_page_reads_the_same():
    pasted = '[keys]\ncolumns\u00a0= "ＡＺＥＲＴＹ"'
    assert parse_settings(pasted) == parse_settings('[keys]\ncolumns = "azerty"')


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('\npallete = "none"', "line 2: 'pallete': no such setting; did you mean palette"),
        ('# mouse = "x"\nascii = true\nmouse = "x"', "line 3: 'mouse': choose from play, pick, off"),
        ("\r\n\r\nname = Ana", "line 3: 'name': put text in straight quotes"),
        ('[keys]\nundo = "z"\nredo = "z"', "line 3: 'redo': 'z' is already a key for undo"),
        ('[keys]\ndraw = "1"', "line 2: 'draw': '1' is already a key for columns"),
        ('[keys]\ndraw = "esc"', "line 2: 'draw': esc cannot be given another job"),
        ("[keys]\nascii = true", "line 2: 'ascii': this setting belongs above"),
        ('server = "no such place"', "line 1: 'server': "),
    ],
)
def test_a_mistake_names_its_key_and_line(text, complaint):
    with pytest.raises(BadInput, match=complaint):
        parse_settings(text)


@pytest.mark.parametrize("settings", [Settings(), parse_settings(f'{TEXT}columns = "azerty"')])
def test_printed_settings_read_back(settings):
    assert parse_settings(spell_settings(settings)) == settings
