"""What a column's heading says that it holds, in the main European languages."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

# A form that splits a name heads its parts "Name (First)" and so on.
_REMARK = re.compile(r"\((?!(first|last|middle|prefix|suffix)( name)?\)).*?\)")


class Kind(Enum):
    NAME = auto()  # a whole name, unless a column of first names or of surnames stands beside it
    FULL = auto()
    PLAYER = auto()
    FIRST = auto()
    PARTICLE = auto()  # the "van" of a Dutch name
    LAST = auto()
    SECOND_LAST = auto()
    USER = auto()
    LOOSE = auto()  # a phrase that mentions a name


@lru_cache(maxsize=1024)
def words_of(text: str) -> tuple[str, ...]:
    """Without case, accents, or remarks in brackets."""
    letters = unicodedata.normalize("NFKD", text[:200].casefold().replace("ł", "l").replace("ı", "i"))
    bare = "".join(char for char in letters if unicodedata.category(char) not in ("Mn", "Cf"))
    return tuple(re.findall(r"[^\W_]+", _REMARK.sub("", bare)))


def key_of(text: str) -> str:
    return "".join(words_of(text))


def vocabulary(text: str) -> frozenset[str]:
    """The keys of words and hyphenated phrases."""
    return frozenset(map(key_of, text.split()))


_NAME = vocabulary("""name names namen nom noms nombre nombres nome nomi nomes naam namn navn nafn nimi név
    jméno meno imię ime nume vārds vardas isim имя ім'я име όνομα""")
_PLAYER = vocabulary("""player players entrant entrants participant participants attendee attendees member
    members competitor spieler spielerin spieler-in teilnehmer teilnehmerin teilnehmer-in teilnehmende
    mitglied mitglieder joueur joueurs joueuse membre membres adhérent jugador jugadores participante
    participantes socio socios giocatore giocatori partecipante partecipanti jogador jogadores speler spelers
    deelnemer deelnemers leden spelare deltagare spiller deltager deltaker medlem pelaaja osallistuja zawodnik
    gracz uczestnik hráč účastník játékos jucător oyuncu игрок игроки участник участники гравець учасник
    παίκτης""")
_FIRST = vocabulary("""first-name first-names first forename forenames given-name given-names christian-name
    fname vorname vornamen rufname prénom prénoms nombre-de-pila primer-nombre primeiro-nome nome-próprio
    voornaam roepnaam förnamn fornavn etunimi eesnimi keresztnév utónév křestní-jméno krstné-meno prenume
    name-first name-first-name""")
_LAST = vocabulary("""last-name last-names last surname surnames family-name lname nachname familienname
    zuname nom-de-famille apellido apellidos primer-apellido apellido-1 apellido-paterno cognom cognoms
    cognome apelido apelidos sobrenome último-nome achternaam familienaam efternamn efternavn etternavn
    sukunimi perekonnanimi vezetéknév családnév nazwisko příjmení priezvisko prezime priimek nume-de-familie
    uzvārds pavardė soyad soyadı soyisim фамилия прізвище презиме επώνυμο επίθετο name-last name-last-name""")
_PARTS = _NAME | _FIRST | _LAST
_KINDS = {
    Kind.NAME: _NAME,
    Kind.FULL: vocabulary("""full-name display-name real-name complete-name preferred-name vollständiger-name
        voller-name anzeigename spielername teilnehmername vor-nachname vor-zuname nom-complet nombre-completo
        nome-completo nominativo volledige-naam voor-achternaam fullständigt-namn för-efternamn fulde-navn
        fullt-navn koko-nimi teljes-név celé-jméno nume-complet ad-soyad adı-soyadı фио ф-и-о піб полное-имя
        ονοματεπώνυμο"""),
    Kind.PLAYER: _PLAYER,
    Kind.FIRST: _FIRST,
    Kind.PARTICLE: vocabulary("tussenvoegsel tussenvoegsels voorvoegsel"),
    Kind.LAST: _LAST,
    Kind.SECOND_LAST: vocabulary("segundo-apellido apellido-2 apellido-materno"),
    Kind.USER: vocabulary("""nickname nick username user-name user handle screen-name alias gamertag
        benutzername spitzname pseudo pseudonyme nom-utilisateur usuario nombre-de-usuario apodo nome-utente
        gebruikersnaam användarnamn brugernavn pseudonim ник никнейм имя-пользователя"""),
}
# The words of a question or a request that add nothing to what is asked for.
_POLITE = vocabulary("""what whats s is your please enter type write tell us the of and wie ist lautet dein
    deine ihr bitte und des der quel est votre vos ton et du d cuál es tu su y del qual è é il tuo o seu teu e
    do wat je jouw uw en vad är ditt och hvad hva er dit og mikä on ja jakie jest twoje i vaše a și ваше ваша
    и""")
_QUESTIONS = vocabulary("""who-are-you what-should-we-call-you wie-heißt-du wie-heißen-sie
    comment-vous-appelez-vous comment-t-appelles-tu cómo-te-llamas cómo-se-llama come-ti-chiami como-se-chama
    como-te-chamas hoe-heet-je vad-heter-du hvad-hedder-du hva-heter-du jak-się-nazywasz jak-se-jmenujete
    как-вас-зовут как-тебя-зовут""")
# Things other than the entrant that have names.
_OTHERS = vocabulary("""team club event tournament company school file group ticket buyer parent guardian
    partner guest emergency contact venue organiser organizer list sheet email mail verein mannschaft turnier
    équipe tournoi événement liste equipo torneo evento lista squadra klub""")


@lru_cache(maxsize=1024)
def kind_of(heading: str) -> Kind | None:
    words = words_of(heading)
    asked = [word for word in words if word not in _POLITE]
    subject = [word for word in asked if word not in _PLAYER]
    for key in map("".join, (words, asked, subject)):
        if kind := next((kind for kind, keys in _KINDS.items() if key in keys), None):
            return kind
    if "".join(words) in _QUESTIONS or _names_both_parts("".join(subject)):
        return Kind.FULL
    mentions = not _PARTS.isdisjoint(set(words) - {"first", "last"})
    return Kind.LOOSE if mentions and _OTHERS.isdisjoint(words) else None


def _names_both_parts(key: str) -> bool:
    """Such as "First and last name" or "Nom et prénom"."""
    cuts = ((key[:at], key[at:]) for at in range(3, min(len(key), 20)))
    return any(one in _PARTS and other in _PARTS for one, other in cuts)
