"""The JSON in which a match's header, scores and finished rounds are stored. Add to it; change nothing."""

from companion.rules.carry import Carry
from companion.rules.events import seat_code
from companion.rules.header import Header, make_header
from companion.rules.match import Match
from companion.rules.options import option_texts
from companion.rules.rulings import RoundResult
from companion.store.rows import Json


def header_to_json(header: Header) -> Json:
    return {
        "game": header.game.name,
        "players": list(header.players),
        "dealer": header.dealer,
        "options": option_texts(header.options),
    }


def header_from_json(stored: Json) -> Header:
    return make_header(stored["game"], stored["players"], stored["dealer"], stored["options"])


def scores_to_json(match: Match) -> Json:
    """Everyone who has played is named, since some may have joined after the header was written."""
    return {
        "players": list(match.names),
        "scores": {seat_code(seat): score for seat, score in enumerate(match.scores)},
        "rounds": match.carry.finished + match.result.finished,
    }


def round_to_json(result: RoundResult, following: Carry | None) -> Json:
    """`following` is what the next round starts from. The last round of a match has none."""
    return {"result": result.to_json(), "next": following and following.to_json()}


def carry_into(number: int, header: Header, rounds: dict[int, Json]) -> Carry:
    return Carry.from_json(rounds[number - 1]["next"]) if number > 1 else Carry.first(header)
