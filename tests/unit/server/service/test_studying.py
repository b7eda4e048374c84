from tests.support.cluster import simulated
from thieves_protocol.messages.devices import Rename
from thieves_protocol.messages.exploring import Explore
from thieves_protocol.messages.lobby import GetReplay, Trace
from thieves_protocol.messages.race import Done
from thieves_protocol.records import Record, spell_record


@simulated
async def test_a_hundred_moves_at_once_late_in_a_long_game_trip_no_limit(cluster):
    ana = await cluster.connect("Ana")
    record = Record(game="indian", number=1, moves=["c5>f", *["draw"] * 70])
    position = (await ana.ask(Trace(spell_record(record), playable=True))).positions[-1]
    line = []
    for move in ["draw", "undo"] * 50:
        line.append(move)
        explored = await ana.ask(Explore(position, " ".join(line)))
    assert (explored.board.step, explored.moves) == (100, [])


@simulated
async def test_a_replay_says_what_a_renamed_player_was_called_in_it(cluster):
    ana, bob = await cluster.racing("Ana", "Bob")
    for peer in (ana, bob):
        await peer.ask(Done())
    await ana.ask(Rename("Anya"))
    assert (await bob.ask(GetReplay(bob.state.race.race))).renamed == {"Anya": "Ana"}
