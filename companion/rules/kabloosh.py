"""Kabloosh: Dutch's simpler twin, with no snaps and stronger royals."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from companion.cards import Rank
from companion.rules.events import Event
from companion.rules.game import FoulKind, Game
from companion.rules.round import Proof
from companion.rules.rulings import RoundResult
from companion.rules.slots.powers import Power
from companion.rules.slots.round import MOVES, SHARED_FOULS, SHARED_OPTIONS, SlotsRound
from companion.rules.slots.turns import Turn
from companion.rules.words import counted

TURNS_BEFORE_CALL = 2


class KablooshRound(SlotsRound):
    POWERS: ClassVar[Mapping[Rank, tuple[Power, int]]] = {
        Rank.JACK: ("draw", 2),
        Rank.QUEEN: ("look", 2),
        Rank.KING: ("swap", 2),
        Rank.JOKER: ("trade", 1),
    }

    @property
    def showing(self) -> bool:
        return super().showing or (self.caller is not None and not self.call_unsure)

    def beaten(self, result: RoundResult, caller: int) -> RoundResult:
        summary = f"{result.summary} {self.names[caller]} called, and loses a point."
        return replace(result, points={**result.points, caller: -1}, summary=summary)

    def may_draw_again(self, seat: int) -> tuple[int, ...] | None:
        own_turn = self.latest is not None and self.latest.seat == seat and self.latest.at is not None
        return tuple(self.draws_unsure) if own_turn else None

    def begin_turn(self, turn: Turn) -> None:
        self.caller, self.call_unsure = None, ()  # the table has gone on, so an unsure call was not one
        super().begin_turn(turn)

    def on_call(self, event: Event) -> None:
        seat, latest = self.mover(event), self.latest
        name, taken = self.names[seat], self.turns[seat]
        if latest and latest.seat == seat and latest.at is not None:
            why, proof = "after drawing, but a call comes first", Proof([latest.at], unsure=latest.unsure)
        elif not self.may_draw(seat, "call"):
            if not self.refuse_turn(event):
                self._call(event)
            return
        elif taken < TURNS_BEFORE_CALL and not self.turns_lost:
            why = f"after {counted(taken, 'turn')}, but must wait for their third"
            proof = Proof(unsure=self.turns_unsure)
        else:
            self._call(event)
            return
        proof = replace(proof, unsure=(*proof.unsure, *self.unless(event.seat_sure)))
        if not self.foul("early-call", seat, f"{name} called {why}", f"{name} cannot call now", proof):
            self._call(event)

    def _call(self, event: Event) -> None:
        self.caller, self.call_unsure = (
            self.mover(event),
            self.unless(event.seat_sure and not self.unconfirmed),
        )
        self.powers.drop(self.caller, "trade")

    def on_peek(self, event: Event) -> None:
        owner = event.targets[0].seat
        if owner != event.seat:
            self.spend(event, "look", "illegal-peek", f"looked at {self.names[owner]}'s card")

    def on_expose(self, event: Event) -> None:
        reading = self.identify(event.cards[0], self.mover(event))
        if event.seat_sure:
            self.remember(self.mover(event), reading)

    def on_snap(self, event: Event) -> None:
        """There are no snaps, so the card has only been exposed."""
        self.on_expose(event)


KABLOOSH = Game(
    name="kabloosh",
    title="Kabloosh",
    summary=(
        "Draw, then discard one.",
        "J draws 2, Q looks at 2,",
        "K swaps 2. Royals are 10.",
        "From your third turn, call",
        "Kabloosh: lowest wins.",
    ),
    guide=(
        "Everyone gets four cards, face down. Look at your own when you like, but keep them on the table.",
        "Ace is 1, and jack, queen and king are 10. You want a low total.",
        "On your turn, draw from the deck, then discard that card or one of your own in its place.",
        "Or take the top discard, which you must keep.",
        "A discarded jack gives two more draws, a queen two looks at others' cards, and a king two swaps.",
        "From your third turn, you may call Kabloosh before drawing. All then show their cards.",
        "The lowest total scores 1. A beaten caller loses 1.",
    ),
    layout="slots",
    round=KablooshRound,
    moves=MOVES,
    fouls=(
        FoulKind("early-call", "Early call", "The call does not count"),
        FoulKind("illegal-peek", "Illegal look", "Put the card back"),
        *SHARED_FOULS,
    ),
    house_rules=SHARED_OPTIONS,
)
