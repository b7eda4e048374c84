"""Reading a window: a challenge, a daily race or a league's round."""

from thieves_protocol.messages.windows import WindowRow, WindowView


def has_deal(view: WindowView) -> bool:
    """False while a winnable deal is still being found."""
    return bool(view.commitment or view.options.deal)


def may_begin(view: WindowView) -> bool:
    return view.turn == "waiting" and view.phase == "open" and has_deal(view)


def is_settling(view: WindowView) -> bool:
    """Whether nobody can still play, so that the view which says that it is over is a moment away."""
    if view.phase == "closing" and view.kind == "daily":
        return view.played >= view.entered
    if view.phase == "closing":
        return all(row.turn != "playing" for row in view.rows)
    return view.phase == "open" and view.played >= view.seats > 0


def my_row(view: WindowView) -> WindowRow | None:
    return next((row for row in view.rows if row.you), None)


def my_table(view: WindowView) -> list[WindowRow]:
    """For someone who is at no table, every row."""
    me = my_row(view)
    return [row for row in view.rows if me is None or row.table == me.table]


def yet_to_play(view: WindowView) -> list[str]:
    return [row.name for row in view.rows if row.turn == "waiting" and not row.bot]
