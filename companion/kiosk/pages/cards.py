"""Naming a card: the likeliest have a button each, and any other takes three presses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from companion.cards import JOKER, Card, Rank, Suit
from companion.kiosk.drawing import forms
from companion.kiosk.drawing.canvas import BUTTONS
from companion.kiosk.session import Key, Page, Screen, Session, padded
from companion.umpire.view import EventView, MatchView

_TITLE = "Which card was it?"
_GUESSES = 2
_RUNS = tuple(tuple(map(Rank, run)) for run in ((1, 2, 3), (4, 5, 6), (7, 8, 9, 10), (11, 12, 13)))


def likely_cards(match: MatchView, event: EventView, place: int) -> list[Card]:
    """From what is on show alone, so that a guess gives no hidden card away."""
    cards = [Card.parse(code) if code else None for code in event.cards]
    guesses = [Card.parse(event.runner_up)] if event.runner_up and place == 0 else []
    read = cards[place]
    if event.verb == "pair" and (partner := cards[1 - place]) and partner.suit:
        guesses += [Card(partner.rank, suit) for suit in ([read.suit] if read and read.suit else Suit)]
    if read and read.suit:
        led, red = match.round.led, read.suit.is_red
        suits = sorted(Suit, key=lambda suit: (suit.symbol != led, suit.is_red != red))
        guesses += [Card(read.rank, suit) for suit in suits]
    taken = {label for _, label in match.round.trick} | {card.label for card in cards if card}
    return [card for card in dict.fromkeys(guesses) if card.label not in taken]


def pick_card(
    session: Session, about: str, chosen: Callable[[Card], None], likely: Sequence[Card] = ()
) -> Page:
    if not likely:
        return _AnyCard(session, about, chosen)
    guesses = [Key(card.label, session.closer(chosen, card)) for card in likely[:_GUESSES]]
    keys = padded([session.back_key, *guesses, Key("Other", session.opener(_AnyCard, about, chosen))])
    return lambda: Screen(forms.message(_TITLE, about, session.turn), keys, engrossing=True)


@dataclass
class _AnyCard:
    """The suit, a run of ranks, then the rank. Back has a button only where one is to spare."""

    session: Session
    about: str
    chosen: Callable[[Card], None]
    suit: Suit | None = None
    run: Sequence[Card] = ()

    def __call__(self) -> Screen:
        if self.suit is None:
            keys = [Key(suit.symbol, partial(self._narrow, suit, ())) for suit in Suit]
        elif not self.run:
            keys = [Key(_span(run), partial(self._narrow, self.suit, run)) for run in self._runs(self.suit)]
        else:
            keys = [Key(_label(card), self.session.closer(self.chosen, card)) for card in self.run]
            keys = [self.session.back_key, *keys][-BUTTONS:]
        if self.suit is None:
            body = forms.message("Which suit was it?", self.about, self.session.turn)
        else:
            body = forms.card("Which rank?", self.suit.symbol, self.about)
        return Screen(body, padded(keys), engrossing=True)

    def _runs(self, suit: Suit) -> list[list[Card]]:
        runs = [[Card(rank, suit) for rank in run] for run in _RUNS]
        runs[-1] += [JOKER] if self.session.match.options.get("jokers") else []
        return runs

    def _narrow(self, suit: Suit, run: Sequence[Card]) -> None:
        self.suit, self.run = suit, run


def _span(run: Sequence[Card]) -> str:
    letters = ["+" if card == JOKER else card.rank.letter for card in run]
    return (
        " ".join(letters) if all(len(letter) == 1 for letter in letters) else f"{letters[0]} to {letters[-1]}"
    )


def _label(card: Card) -> str:
    return card.label.capitalize() if card == JOKER else card.label
