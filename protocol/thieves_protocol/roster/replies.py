"""Telling from a sign-up site's or a form's columns who is not coming."""

import re
from collections import Counter

from ..text import quoted
from .headings import key_of, kind_of, vocabulary, words_of
from .rows import ADDRESS

_ASKS = vocabulary("""rsvp status attending attend attendance coming come going response reply playing
    participating participation teilnahme teilnehmen teil zusage antwort rückmeldung kommst kommen dabei
    présence présent statut réponse venez viens participez asistencia asiste asistirás asistir vienes estado
    respuesta presenza presente partecipi parteciperai partecipazione stato risposta presença resposta
    aanwezig deelname kom komt kommer deltar svar osallistuu obecność udział účast статус участие""")
_ASKS_SOMETHING_ELSE = vocabulary("""dinner lunch meal food pizza party pub car guest guests partner payment
    paid newsletter before last first previous essen abendessen repas dîner cena""")
_YES = vocabulary("yes y true attending going accepted ja oui sí sim tak ano igen kyllä да")
_NO = vocabulary("no n false nein non não nee nej nei nie ne nem nu ei hayır нет ні όχι")
_DECLINED = vocabulary("""not-attending not-going not-coming not-playing declined decline cancelled canceled
    refunded withdrawn can't-go can't-come can't-make-it cannot-attend cannot-come won't-attend regrets absent
    abgesagt absage abgelehnt storniert abgemeldet annulé refusé décliné absente ne-participe-pas cancelado
    rechazado no-asiste no-asistirá annullato rifiutato assente recusado afgemeld geannuleerd afwezig avböjt
    avbokad afmeldt rezygnacja отказ denied rejected refused not-accepted not-approved""")
_UNSURE = vocabulary("""maybe tentative waitlist waitlisted waiting-list no-response no-reply no-answer
    not-responded invited vielleicht warteliste peut-être quizás tal-vez forse talvez misschien kanske""")
# Any other heading may be over statuses, so a language that is missing here costs only a needless remark.
_NO_STATUS = vocabulary("""club team company organisation organization school city town country fed federation
    guests title prefix suffix gender sex phone email e-mail address verein mannschaft firma ort land
    anrede équipe ville pays equipo ciudad squadra klub""")
_MOST_STATUSES = 8
_STATUS = re.compile(r"\d|\D*")


class Replies:
    def __init__(self, headings: dict[int, str]) -> None:
        """`headings` are those of the columns that are not part of the name."""
        self._headings = headings
        words = {column: set(words_of(heading)) for column, heading in headings.items()}
        self._asking = {
            column for column, it in words.items() if it & _ASKS and not it & _ASKS_SOMETHING_ELSE
        }

    def judge(self, cells: list[str]) -> tuple[bool, str]:
        """Whether this row has declined, and the cell that says so or that raises a doubt."""
        keys = {column: key_of(cells[column]) for column in self._headings if cells[column]}
        answers = {column: key for column, key in keys.items() if column in self._asking}
        refusals = [column for column in answers if _is_refusal(cells[column])]
        doubts = [column for column, key in keys.items() if key in _DECLINED or key in _UNSURE]
        for column in refusals + doubts:
            declined = bool(refusals) and _YES.isdisjoint(answers.values())
            return declined, f"{quoted(cells[column])} under {quoted(self._headings[column])}"
        return False, ""

    def statuses(self, rows: list[list[str]], kept: int) -> list[str]:
        """A note on each column that may sort people into those who are in and those who are not."""
        notes = []
        for column, heading in self._headings.items():
            counts = Counter(row[column] for row in rows)
            if len(counts) > 1 and (column in self._asking or _could_be_statuses(heading, counts)):
                shown = counts.most_common(4 * _MOST_STATUSES)
                values = ", ".join(
                    f"{quoted(value) if value else 'empty'} ({count})" for value, count in shown
                )
                values += " and more" * (len(shown) < len(counts))
                advice = f"{kept} of {len(rows)} rows are read, so delete any that should not be"
                notes.append(f"the rows differ under {quoted(heading)}: {values}; {advice}")
        return notes


def is_marked(name: str) -> bool:
    """Such as "Ana (declined)" or "Ana - maybe"."""
    mark = re.search(r"(?:[(\[]|\s[-–—]\s|:\s)([^(\[]+?)[)\]]?$", name)
    return bool(mark and (_is_refusal(mark[1]) or key_of(mark[1]) in _UNSURE))


def _could_be_statuses(heading: str, counts: Counter[str]) -> bool:
    few = len({value.casefold() for value in counts}) <= max(_MOST_STATUSES, counts.total() // 5)
    numbered = all(map(str.isdigit, counts)) and len(counts) == counts.total() and "0" not in counts
    if not few or numbered or kind_of(heading) or key_of(heading) in _NO_STATUS:
        return False
    return all(_STATUS.fullmatch(value[:100]) and not ADDRESS.search(value) for value in counts)


def _is_refusal(answer: str) -> bool:
    """Such as "No", "Declined" or "Sorry, can't make it", but not "No reply"."""
    clauses = answer.replace(" - ", ",").replace(".", ",").split(",")[:2]
    return key_of(clauses[0]) in _NO or (
        key_of(clauses[0]) not in _YES and any(key_of(clause) in _DECLINED for clause in clauses)
    )
