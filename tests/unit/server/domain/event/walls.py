"""The wall of an event that a driver runs, at each of its stages."""

from tests.unit.server.domain.event.event_driver import EventDriver
from thieves_protocol.messages.race import Racer
from thieves_server.domain.event import wall
from thieves_server.domain.event.formats import format_of

LATER = 600


def racers(driver, home):
    seats = driver.event.deal.dealt.seats
    names = [driver.event.entrants[number].name for _, number in seats]
    return [
        Racer(seat=seat, name=name, status="racing", home=home(name), table=table, place=seat + 1, stock=9)
        for seat, ((table, _), name) in enumerate(zip(seats, names, strict=True))
    ]


def shown(driver, date=LATER, **more):
    return wall.pages(driver.event, driver.standings, wall.moment(driver.event, date), **more)


def long_name(number):
    return f"N{number:03} Maximiliane Oberhuber-Wolke"


def stages(format, count):
    """Yields the driver and the pages, from check-in to an announcement after the end."""

    def home(name):
        return 100 - int(name[1:4]) % 7

    driver = EventDriver(format, map(long_name, range(count)), rounds=0 if format == "knockout" else 2)
    yield driver, shown(driver)
    while not driver.event.finished:
        driver.start()
        for date in (0, LATER):
            yield driver, shown(driver, date, live=racers(driver, home))
        driver.play(home)
        foreseen = driver.event.phase == "break" and format == "knockout"
        yield driver, shown(driver, coming=format_of(driver.event).pair(driver.event) if foreseen else ())
    driver.do("announce", text="Mind the step. " * 19 + "Thank you all.")
    yield driver, shown(driver, 0)
