"""An event in plain words."""

from collections.abc import Sequence

from companion.rules.events import Event, Target
from companion.rules.words import counted, listed

_PHRASES = {
    "play": "{who} played {cards}",
    "expose": "{who} let {cards} be seen",
    "clear": "The trick was thrown away",
    "collect": "{who} picked up",
    "pair": "{who} laid down {cards}",
    "show": "{who} showed {cards}",
    "up": "Turned up {cards}",
    "reshuffle": "The discards were shuffled",
    "draw": "{who} drew from {targets}",
    "take": "{who} took the discard",
    "discard": "{who} discarded {cards}",
    "replace": "{who} put out {cards}",
    "snap": "{who} snapped {cards}",
    "peek": "{who} looked at {targets}",
    "swap": "{who} swapped {targets}",
    "trade": "{who} traded with {targets}",
    "call": "{who} called",
    "score": "{who} scored {points:+d}",
    "foul": "Reported: {who}, {word}",
    "join": "{word} joined",
    "leave": "{who} left",
    "round": "A new deal",
    "lost-track": "Moves may have been missed",
    "dismiss": "The foul was dismissed",
    "play-on": "The table played on",
}
_ANY_MOVE = "{who}: {verb} {cards}"


def describe(event: Event, names: Sequence[str], *, hidden: bool = False) -> str:
    def name(seat: int | None) -> str:
        return names[seat] if seat is not None and seat < len(names) else "Someone"

    def place(target: Target) -> str:
        if not target.slot:
            return name(target.seat)
        return "their own card" if target.seat == event.seat else f"{name(target.seat)}'s card"

    if hidden:
        cards = "a card" if len(event.cards) == 1 else counted(len(event.cards), "card")
    else:
        cards = listed([reading.label for reading in event.cards]) or "no cards"
    return _PHRASES.get(event.verb, _ANY_MOVE).format(
        who=name(event.seat),
        verb=event.verb,
        cards=cards,
        targets=listed([place(target) for target in event.targets]) or "the deck",
        points=event.points,
        word=(event.word or "").replace("-", " ") if event.verb == "foul" else event.word,
    )
