"""Telling from a sign-up site's or a form's columns who is not coming."""

from thieves_protocol.text import quoted

from .headings import key_of, vocabulary, words_of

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
    avbokad afmeldt rezygnacja отказ""")
_UNSURE = vocabulary("""maybe tentative waitlist waitlisted waiting-list no-response no-reply no-answer
    not-responded invited vielleicht warteliste peut-être quizás tal-vez forse talvez misschien kanske""")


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


def _is_refusal(answer: str) -> bool:
    """Such as "No", "Declined" or "Sorry, can't make it", but not "No reply"."""
    clauses = answer.replace(" - ", ",").replace(".", ",").split(",")[:2]
    return key_of(clauses[0]) in _NO or (
        key_of(clauses[0]) not in _YES and any(key_of(clause) in _DECLINED for clause in clauses)
    )
