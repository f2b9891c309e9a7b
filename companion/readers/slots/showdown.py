"""Slot cards that are turned face up: a whole hand at the end, or one card by mistake."""

import math
from collections.abc import Iterable

from companion.readers.faces import Face, evidence_of
from companion.readers.reader import Reports
from companion.readers.reports import PutRight
from companion.readers.slots.board import Board
from companion.readers.slots.layout import Spot
from companion.readers.slots.pile import Pile
from companion.rules.events import UNREAD, UNSEEN_SLOT, Event

QUIET_SECONDS = 2.5  # a hand that is a card off its count is shown once its owner has stopped turning
OVERLAP_SECONDS = 1.0  # a last snap may land while the first hand is being turned
GIVE_UP_SECONDS = 8.0  # after that, the cards that were not seen to turn are asked about


class Showdown:
    def __init__(self, board: Board, pile: Pile) -> None:
        self.board, self.reader, self.pile = board, board.reader, pile
        self._faces: dict[int, dict[Spot, Face]] = {}  # kept when the cards are gathered up
        self._shows: dict[int, int | None] = {}
        self._noticed: dict[int, float] = {}
        self._in_hand: set[int] = set()  # faces that may have been held over a slot, and not in it

    def pick_up(self) -> None:
        """Hands that lie face up now count as shown, unless the rules have them already."""
        for seat in self.board.round.seated:
            if seat not in self.board.round.shown:
                self._faces.pop(seat, None)
                for spot in self.board.layout.hand(seat):
                    if spot.face:
                        self.turned_up(spot, Face(spot.face.lying, self.reader.now))

    def turned_up(self, spot: Spot, face: Face) -> None:
        faces = self._faces.setdefault(spot.seat, {})
        if self._is_in_play(face) or spot.seat in self.pile.draws.holds:
            self._in_hand.add(face.id)
        for other, old in list(faces.items()):
            if other is not spot and face.card and face.card.suit and old.card == face.card:
                del faces[other]  # it was pushed along
                other.card = other.face = None
        if not (self.reader.match.result.finished and spot not in faces and self._is_full(spot.seat)):
            faces[spot] = face
        spot.face, self._noticed[spot.seat] = face, self.reader.now

    def _is_full(self, seat: int) -> bool:
        return len(self._faces[seat]) >= (self.board.round.hands.size(seat) or 0)

    def lifted(self, spot: Spot) -> Reports:
        spot.face = None
        if not self._is_under_way():
            self._faces.get(spot.seat, {}).pop(spot, None)
            yield from self.reader.withdraw(self._shows.pop(spot.seat, None))

    def turned_down(self, spot: Spot, by: tuple[int, ...]) -> Reports:
        face = spot.face
        if face is None or self._is_under_way():
            return
        yield from self.lifted(spot)
        if face.id in self._in_hand or self._is_in_play(face) or face.card is None:
            return
        sure = by[:1] == (spot.seat,) and face.reading.certain
        event = Event("expose", spot.seat, (face.reading,), spot.name, seat_sure=sure, time=face.time)
        at = yield from self.reader.say_in_order(event, evidence_of(face))
        self.board.owe_penalty(spot.seat)
        if foul := self.reader.foul_at(at):
            yield PutRight(foul)

    def _is_in_play(self, face: Face) -> bool:
        """It is on its way to the pile or from it."""
        return face.card is not None and any(throw.face.card == face.card for throw in self.pile.throws[-3:])

    def _fresh(self, faces: Iterable[Face]) -> list[Face]:
        """Those turned since the last discard."""
        return [face for face in faces if face.time >= self.pile.draws.last_discard - OVERLAP_SECONDS]

    def _is_under_way(self) -> bool:
        """More is face up than a slip of the hand would explain."""
        counts = [len(self._fresh(faces.values())) for faces in self._faces.values()]
        return sum(counts) > 2 or sum(map(bool, counts)) > 1

    def on_time(self, *, last_chance: bool = False) -> Reports:
        now = math.inf if last_chance else self.reader.now
        for seat, faces in list(self._faces.items()):
            hand = self._hand(seat, faces)
            if hand and (event := self._as_show(seat, hand, now)):
                yield from self._report(seat, event, hand)
        if self._shows:
            yield from self._show_empty_hands()

    def _hand(self, seat: int, faces: dict[Spot, Face]) -> list[Face]:
        """A card that was exposed earlier and left so counts too, if the hand is short without it."""
        fresh = self._fresh(faces.values())
        size = self.board.round.hands.size(seat)
        for spot, face in faces.items():
            stray = self._is_in_play(face) or (spot.name == UNSEEN_SLOT and not face.reading.certain)
            if stray and face in fresh and size is not None and len(fresh) > size:
                fresh.remove(face)
        pile = self.board.round.pile
        stale = [
            f
            for f in faces.values()
            if f not in self._fresh(faces.values()) and not (f.card and pile.count(f.card))
        ]
        short = (size or len(faces)) - len(fresh)
        return [*stale[::-1][: max(short, 0)], *fresh] if fresh or self._shows else []

    def _as_show(self, seat: int, faces: list[Face], now: float) -> Event | None:
        hidden = sum(spot.card is not None and spot.face is None for spot in self.board.layout.hand(seat))
        size, quiet = self.board.round.hands.size(seat), now - self._noticed[seat]
        counted = size is not None and len(faces) >= size
        missing = 0
        if not self._is_under_way() and (hidden or not counted or quiet < QUIET_SECONDS):
            return None
        if (hidden or not counted) and seat not in self._shows and quiet < QUIET_SECONDS:
            return None
        if hidden and not counted:
            if now - max(self._noticed.values()) < GIVE_UP_SECONDS:
                return None
            missing = min(hidden, size - len(faces)) if size else hidden
        cards = (*(face.reading for face in faces), *[UNREAD] * missing)
        return Event(
            "show", seat, cards, time=min((face.time for face in self._fresh(faces)), default=self.reader.now)
        )

    def _report(self, seat: int, event: Event, faces: list[Face]) -> Reports:
        if seat in self._shows:
            yield from self.reader.revise(self._shows[seat], event, evidence_of(*faces))
            return
        if not self._shows and event.time is not None:
            yield from self.pile.ignored(event.time)
            yield from self.pile.draws.drop_unproved()
            for holder in list(self.pile.draws.holds):
                yield from self.pile.draws.drop_feint(holder)
        self._shows[seat] = yield from self.reader.say_in_order(event, evidence_of(*faces))

    def _show_empty_hands(self) -> Reports:
        """A hand with no cards is shown in its turn."""
        round_ = self.board.round
        for seat in round_.seated:
            seen = any(spot.card is not None for spot in self.board.layout.hand(seat))
            empty = round_.hands.size(seat) in (0, None) or bool(self.board.layout.hand(seat))
            rested = self.reader.now - max(self._noticed.values()) > QUIET_SECONDS
            if round_.hands.size(seat) == 0 and rested:
                seen = False  # whatever lies there, nobody is turning it over
            if seat in self._shows or seen or self._faces.get(seat) or not empty:
                continue
            following = round_.seated[round_.seated.index(seat) + 1 :]
            before = next((self._shows[other] for other in following if other in self._shows), None)
            if before is not None or all(
                other in self._shows for other in round_.seated[: round_.seated.index(seat)]
            ):
                then = self.reader.event_at(before) or self.reader.match.events[-1][1]
                self._shows[seat] = yield from self.reader.say(
                    Event("show", seat, time=then.time), before=before
                )
