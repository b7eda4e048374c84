"""Whole races between real clients."""

import json
import re
import subprocess

import pytest

from tests.support.servers import SERVER, Server, clean_environment, wait_for
from tests.support.terminal import THIEVES, winning_game


def duel(thieves, place, first, second, *options):
    one = thieves("race", "--server", place, "--name", first, "--countdown", "0", *options)
    invites = one.expect(r"thieves join (\S+)[\s\S]*thieves watch (\S+)")
    one.expect("Enter ready")
    two = thieves("join", invites[1], "--name", second)
    for terminal in (two, one):
        terminal.expect("Enter ready")
        terminal.press("enter")
    for terminal in (one, two):
        terminal.expect("Q end")
    return one, two, invites[2]


def script(home, *args):
    env = clean_environment(THIEVES_HOME=str(home))
    return subprocess.run([*THIEVES, *args], capture_output=True, text=True, env=env, check=True).stdout


def test_two_terminals_race_to_a_win_then_replay_it_and_rematch(thieves, club, tmp_path):
    ana, bo, _ = duel(thieves, club.place, "Ana", "Bo", "--deal", "27")
    bo.type("  ")
    ana.expect("Bo +0 +62")
    line = [keys for _, keys, _ in winning_game(27)]
    ana.type("".join(line))
    ana.expect("You win, with every card home")
    bo.expect(r"Ana wins. You came 2nd[\s\S]*1st Ana +104[\s\S]*Deal 27, verified")

    bo.type("s")
    bo.expect("Saved as")
    (saved,) = tmp_path.glob("thieves-*.jsonl")
    verdicts = subprocess.run([*SERVER, "verify", saved], capture_output=True, check=True).stdout.splitlines()
    assert [(it["ok"], it["home"]) for it in map(json.loads, verdicts)] == [(True, 104), (True, 0)]

    replay = thieves("replay", saved, "--server", club.place, "--name", "Ana")
    replay.expect(f"move 0/{len(line)}")
    replay.press("c")
    replay.expect("first divergence: draw 0")
    replay.expect("Ana led from the start|The race turned at draw")
    replay.press("d")
    replay.expect("First divergence")
    replay.press("c", "space", "+++")
    replay.expect(r"move \d\d+/")
    replay.press("v")
    replay.expect("Hindsight")
    replay.press("left")
    replay.expect(f"Winnable at least until move {len(line)}")
    replay.press("q", "end", "tab")
    replay.expect("move 2/2")
    replay.press("v")
    replay.expect("Hindsight")
    replay.press("left")
    replay.expect("Winnable at least until move 2. Press w")
    replay.press("w")
    replay.expect(r"move 2/\d\d\d")
    replay.press("end")
    replay.expect("104/104")
    replay.press("p")
    replay.expect("Practice · Deal 27")

    link = f"http://{club.place}/#/replay/{saved.stem.partition('-')[2]}?player=Bo&move=1."
    linked = thieves("replay", link, "--server", club.place, "--name", "Ana")
    linked.expect("move 1/2")
    linked.press("enter", "space")
    linked.expect(r"1 move from move 1[\s\S]*STOCK 62")

    ana.type("r")
    bo.expect("Ana asked for a rematch")
    bo.type("r")
    for terminal in (ana, bo):
        terminal.expect("0/104 +STOCK 64")


def test_a_bot_is_two_keys_from_the_menu_and_a_game_can_be_resumed(thieves):
    terminal = thieves()
    terminal.expect("Race a bot")
    terminal.press("b", "enter")
    terminal.expect(r"Easy \(bot\)[\s\S]*Tip: ")
    terminal.type(" ")
    terminal.expect("STOCK 63")
    terminal.press("ctrl-c")
    assert terminal.exit_status() == 0
    assert b"choose Resume" in terminal.output
    terminal = thieves()
    terminal.expect("Resume +Forty Thieves")
    terminal.type("r")
    terminal.expect("STOCK 63")


def test_practice_resumes_hints_and_counts(thieves, club, home):
    who = ("--server", club.place, "--name", "Solo")
    first = thieves("solo", "--game", "Forty & Eight", "--daily", *who)
    first.expect(r"Forty and Eight +Practice · Deal 20\d{6}[\s\S]*Q end")
    first.type("  ")
    first.expect("STOCK 62")
    first.type("u")
    first.expect("STOCK 63")
    first.expect("Undone|1 move, 1 to undo")
    first.press("ctrl-c")
    again = thieves("solo", "--game", "forty-and-eight", *who)
    again.expect("STOCK 63")
    again.type("h")
    again.expect("Hint: ")
    again.type("ny")
    again.expect("STOCK 64")
    # A game is counted a moment after it ends, and the screen asks only once.
    (tally,) = wait_for(lambda: json.loads(script(home, "stats", "--json", *who))["tallies"])
    stats = thieves("stats", *who)
    stats.expect("Forty and Eight +practice +1 ")
    stats.press("left", "enter")
    stats.expect("move 0/1")
    assert (tally["game"], tally["played"], tally["solved"]) == ("forty-and-eight", 1, 0)


def test_a_best_of_three_says_how_it_stands(thieves, club):
    cy, di, _ = duel(thieves, club.place, "Cy", "Di", "--best-of", "3")
    cy.expect("Game 1 of 3")
    di.type("QFy")
    di.expect("You forfeited, so Cy has won")
    cy.type("Qy")
    di.expect(r"Games so far: Cy 1, Di 0[\s\S]*The next game starts")


def test_watching_a_fair_race(thieves, club):
    eve, fay, watch = duel(thieves, club.place, "Eve", "Fay", "--deal", "1", "--watch", "fair", "--public")
    eve.type("88   ")
    gus = thieves("watch", "--server", club.place, "--name", "Gus")
    gus.expect("Eve 1, Fay 0")
    gus.press("enter")
    gus.expect(r"Eve .*held at move 2[\s\S]*STOCK 64[\s\S]*1 watching")
    fay.type(" ")
    gus.expect(r"held at move 3[\s\S]*STOCK 63")
    gus.press("right")
    gus.expect("Fay +2nd · move 1")
    gus.resize(140, 30)
    gus.expect("Eve .*held.* Fay +2nd")
    gus.type("c")
    gus.expect("─ 1 Eve")
    gus.type("tthe ace is next\r")
    hal = thieves("watch", watch, "--name", "Hal")
    hal.expect(r"2 watching[\s\S]*ace is")
    fay.expect("2 watching")
    assert b"ace is" not in fay.output
    eve.type("Qy")
    eve.expect(r"Fay +2nd[\s\S]*ace is")
    fay.type("Qy")
    hal.expect("Eve wins")


def test_names_and_chat_stay_text_and_panels_stay_in_line(thieves, club):
    wide = "山田🃏e\u0301" * 6
    ivy, other, _ = duel(thieves, club.place, "I\x1b]0;x\x07v\u202ey\nB", wide, "--deal", "1")
    ivy.type("t\x1b[200~\x1b[31mred\r\n\u202eback\u009b2J\x1b[201~\r")
    other.expect(r"I\]0;xvy B: \[31mred back2J")
    for bad in ("\x1b]0;", "\x1b[31mred", "\u202e", "\u009b"):
        assert bad.encode() not in other.output + ivy.output
    rows = [other.cells(y) for y in range(3, 8) if other.cells(y)[78].data == "4"]
    assert ["".join(cell.data for cell in row[68:79]) for row in rows] == ["0        64"] * 2
    assert re.search("山田.*…", other.text)


@pytest.mark.ci_only
def test_quick_match_and_a_moved_identity(thieves, club, home):
    jo = thieves("quick", "--server", club.place, "--name", "Jo")
    jo.expect("You have waited 00:0")
    jo.type("q")
    assert jo.exit_status() == 0
    jo, kit = (thieves("quick", "--server", club.place, "--name", name) for name in ("Jo", "Kit"))
    for terminal in (jo, kit):
        terminal.expect("Enter ready")
        terminal.press("enter")
    for terminal, keys in ((kit, "QFy"), (jo, "Qy")):
        terminal.expect("Rated.*\n[\\s\\S]*Q end")
        terminal.type(" ")
        terminal.expect("STOCK 63")
        terminal.type(keys)
    jo.expect(r"1st Jo .* 1\d\d\d \+\d+")

    invite = script(home, "move-identity", "--server", club.place, "--name", "Jo").split()[-1]
    moved = thieves("join", invite, env={"THIEVES_HOME": str(home / "laptop")})
    moved.expect("Jo on 127.0.0.1")
    moved.type("l")
    moved.expect(r"1 +Jo +1\d\d\d\? +1\n +2 +Kit")


def test_a_killed_server_shows_and_the_game_goes_on(thieves, tmp_path):
    with Server(tmp_path / "server") as server:
        terminal = thieves("race", "--server", server.place, "--bot", "easy", "--countdown", "0")
        terminal.expect("Q end")
        terminal.type(" ")
        terminal.expect("STOCK 63")
        server.kill()
        terminal.expect("RECONNECTING")
        server.start()
        terminal.expect("link ok")
        terminal.type("x ")
        terminal.expect("STOCK 62")


def test_a_refused_command_ends_with_one_line(thieves, club):
    terminal = thieves("race", "--server", club.place, "--name", "Lost", "--game", "snap")
    assert terminal.exit_status() == 1
    last_words = terminal.output.rpartition(b"\x1b[?1049l")[2]
    assert last_words.count(b"\n") == 1
    assert b"thieves: unknown game 'snap'" in last_words


def test_the_menu_asks_for_a_name_at_first_use_of_a_server_and_can_change_it(thieves, club):
    first = thieves("--server", club.place, env={"LOGNAME": "pi"})
    first.expect("What shall we call you on .* Enter alone keeps pi")
    first.press("Nia", "enter")
    first.expect("Nia on 127.0.0.1")
    first.press("n", "Noor", "enter")
    first.expect(r"Noor on 127.0.0.1[\s\S]*You are Noor here")
    thieves("--server", club.place, env={"LOGNAME": "pi"}).expect("Noor on 127.0.0.1")


def test_someone_elses_history_says_that_only_public_races_show(thieves, club, home):
    script(home, "history", "--json", "--server", club.place, "--name", "Shy")
    terminal = thieves("history", "Shy", "--server", club.place, "--name", "Nosy")
    terminal.expect("Only public races show")
    assert "No finished games" not in terminal.text


def test_the_longest_game_is_replayed_from_an_indented_file(thieves, club, tmp_path):
    moves = ["c8>c4", "c8>f", *["fAD>c6", "c6>f"] * 10_000]
    record = {"game": "forty-thieves", "number": 1, "take_back": True, "moves": moves}
    (tmp_path / "long.json").write_text(json.dumps(record, indent=2))
    terminal = thieves("replay", "long.json", "--server", club.place, "--name", "Long")
    terminal.expect("move 0/20002")
    terminal.press("end")
    terminal.expect(r"1/104[\s\S]*move 20002/20002")


@pytest.mark.ci_only
def test_a_result_is_one_key_from_its_lessons(solo):
    terminal = solo(deal=27)
    for left in range(63, 51, -1):
        terminal.press("space", "esc")
        terminal.expect(f"STOCK {left}")
    terminal.type("Qy")
    terminal.expect("l lessons")
    terminal.press("l")
    terminal.expect(r"Lesson 1[\s\S]*Can you find it")
    terminal.press("t", "space")
    terminal.expect("t try again")
    terminal.press("s")
    terminal.expect("Better: ")
