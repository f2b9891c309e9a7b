"""What a phone may ask for. Each runs on the loop's thread, and quotes what the phone was showing.

If that is no longer so, because another phone or a button got there first, nothing is done.
"""

from collections.abc import Callable

from companion.cards import Card
from companion.errors import CompanionError
from companion.frames import Point
from companion.readers.seating import Seating
from companion.rules.games import find_game
from companion.rules.options import read_options
from companion.rules.words import unknown
from companion.umpire.desk import StaleError
from companion.umpire.umpire import Umpire
from companion.umpire.view import Lineup, Manner, MatchView
from companion.web.asking import Fields

Command = Callable[[Umpire, Fields], object]
_WIDEST_PICTURE = 4.0


def _match(umpire: Umpire, fields: Fields) -> MatchView:
    match = umpire.view.match
    if match is None or match.id != fields.get("match", int):
        raise StaleError
    return match


def _in_match(command: Command) -> Command:
    def checked(umpire: Umpire, fields: Fields) -> None:
        _match(umpire, fields)
        command(umpire, fields)

    return checked


def _in_deal(command: Command) -> Command:
    def checked(umpire: Umpire, fields: Fields) -> None:
        if _match(umpire, fields).deal != fields.get("deal", int):
            raise StaleError
        command(umpire, fields)

    return checked


def _event(fields: Fields) -> tuple[int, int]:
    return fields.get("event", int), fields.get("version", int)


def _judge(umpire: Umpire, fields: Fields) -> None:
    meant = (
        fields.get("event", int),
        fields.get("seat", int),
        fields.get("kind", str),
        fields.get("state", str),
    )
    if meant not in [(foul.event, foul.seat, foul.kind, foul.state) for foul in _match(umpire, fields).fouls]:
        raise StaleError
    umpire.desk.judge(*meant[:2], uphold=fields.get("uphold", bool))


def _answer(umpire: Umpire, fields: Fields) -> None:
    meant = fields.get("event", int), fields.get("text", str)
    question = next((q for q in _match(umpire, fields).questions if (q.event.id, q.text) == meant), None)
    if question is None:
        raise StaleError
    umpire.desk.answer(question.event.id, question.kind, fields.get("choice", int))


def _change_card(umpire: Umpire, fields: Fields) -> None:
    card = Card.parse(fields.get("card", str))
    umpire.desk.change_card(*_event(fields), card, fields.optional("place", int) or 0)


def _change_hand(umpire: Umpire, fields: Fields) -> None:
    umpire.desk.change_hand(*_event(fields), [Card.parse(text) for text in fields.many("cards", str)])


def _insert(umpire: Umpire, fields: Fields) -> None:
    """`after` is the event that it was to follow, so two phones cannot both add one missed move."""
    before, ids = fields.optional("before", int), [event.id for event in _match(umpire, fields).events]
    if (fields.optional("after", int), before) not in zip([None, *ids], [*ids, None], strict=True):
        raise StaleError
    umpire.desk.insert(fields.get("line", str), before)


def _draw(umpire: Umpire, fields: Fields) -> None:
    if _match(umpire, fields).round.turn != fields.get("seat", int):
        raise StaleError
    umpire.desk.draw()


def _score(umpire: Umpire, fields: Fields) -> None:
    seat, was = fields.get("seat", int), fields.get("was", int)
    if (seat, was) not in [(standing.seat, standing.score) for standing in _match(umpire, fields).standings]:
        raise StaleError
    umpire.desk.score(seat, fields.get("score", int) - was)


def _taps(fields: Fields) -> tuple[list[Point], float]:
    across, down, aspect = (
        fields.many("across", float),
        fields.many("down", float),
        fields.get("aspect", float),
    )
    on_picture = len(across) == len(down) and all(0 <= share <= 1 for share in across + down)
    if not (on_picture and 1 / _WIDEST_PICTURE <= aspect <= _WIDEST_PICTURE):
        raise CompanionError("each seat must be a place on the picture")
    return list(zip(across, down, strict=True)), aspect


def _start(umpire: Umpire, fields: Fields) -> None:
    playing = umpire.view.match
    if (playing and playing.id) != fields.optional("match", int):
        raise StaleError
    game, players = find_game(fields.get("game", str)), tuple(fields.many("players", str))
    lineup = Lineup(game.name, players, read_options(game.options, fields.many("options", str)))
    taps, aspect = _taps(fields) if fields.many("across", float) else ([], 1.0)
    if len(taps) not in (0, len(players)):
        raise CompanionError(f"place all {len(players)} players, or none")
    Seating.from_taps(taps, aspect=aspect)  # bad seats are refused before the match in play is ended
    umpire.start_lineup(lineup, fields.optional("dealer", int))
    if taps:
        umpire.place_seats(taps, aspect)


def _set_manner(umpire: Umpire, fields: Fields) -> None:
    if (manner := fields.get("manner", str)) not in list(Manner):
        raise unknown("manner", manner, Manner)
    umpire.set_manner(Manner(manner))


COMMANDS: dict[str, Command] = {
    "judge": _judge,
    "answer": _answer,
    "change-card": _in_match(_change_card),
    "change-hand": _in_match(_change_hand),
    "change-seat": _in_match(lambda u, f: u.desk.change_seat(*_event(f), f.get("seat", int))),
    "remove": _in_match(lambda u, f: u.desk.remove(*_event(f))),
    "insert": _in_deal(_insert),
    "undo": _in_match(lambda u, f: u.desk.undo(f.get("undo", int))),
    "call": _in_deal(lambda u, f: u.desk.call(f.get("seat", int))),
    "draw": _in_deal(_draw),
    "report": _in_deal(lambda u, f: u.desk.report(f.get("seat", int), f.get("kind", str))),
    "score": _score,
    "join": _in_match(lambda u, f: u.desk.join(f.get("name", str), f.optional("after", int))),
    "leave": _in_match(lambda u, f: u.desk.leave(f.get("seat", int))),
    "name-dealer": _in_deal(lambda u, f: u.desk.name_dealer(f.get("seat", int))),
    "next-round": _in_match(lambda u, f: u.desk.next_round(f.get("deal", int))),
    "misdeal": _in_match(lambda u, f: u.desk.misdeal(f.get("deal", int))),
    "pause": _in_match(lambda u, f: u.pause()),
    "resume": _in_match(lambda u, f: u.resume()),
    "ask-seats": _in_match(lambda u, f: u.ask_seats()),
    "place-seats": _in_match(lambda u, f: u.place_seats(*_taps(f))),
    "end-match": _in_match(lambda u, f: u.end_match()),
    "start": _start,
    "set-manner": _set_manner,
    "set-muted": lambda u, f: u.set_muted(f.get("muted", bool)),
    "enrol": lambda u, f: u.enrol(f.get("name", str)),
    "strike-off": lambda u, f: u.strike_off(f.get("name", str)),
}
