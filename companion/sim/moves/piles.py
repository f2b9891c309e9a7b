"""The deck and the discards of Dutch and Kabloosh, and the moves that go to and from them."""

import math
from collections.abc import Mapping, Sequence

from companion.cards import Card
from companion.sim.moves import mess
from companion.sim.moves.hand import Hand
from companion.sim.moves.layout import DECK, DISCARDS, Place
from companion.sim.moves.slots import SLOTS, Slots, roughly
from companion.sim.moves.stage import Stage
from companion.sim.setting import Mess
from companion.sim.timeline import CARD_LENGTH, Piece, Pose

POISED = 105.0  # mm short of the discards, where a racing card waits
SLAP_SECONDS = 0.16
SNAP_SECONDS = 1.5  # roughly, from the hand's first movement to the card being poised
SHY_OF_THE_DECK = 8.0  # mm


class Piles:
    def __init__(self, stage: Stage, places: Sequence[Place], deck_size: int) -> None:
        self._stage = stage
        self.slots = Slots(stage, places)
        self._deck_size = deck_size
        self._discards: list[Piece] = []
        self._deck: Piece | None = None
        self._left = 0  # in the deck
        self._snapped: dict[Piece, tuple[int, int]] = {}  # the seat and slot that each snap came from
        stage.reserved += [DECK, DISCARDS]

    def deal(self, dealer: int, *, seen: bool) -> None:
        """If the deal is not seen, the cards are already there when the camera starts."""
        self.slots.deal(dealer, seen=seen)
        if seen:
            self._lay_deck(Hand(self._stage, dealer))
        else:
            self._deck = self._stage.find_lying(None, roughly(self._stage, DECK), stack=True)
        self._discards, self._snapped = [], {}
        self._left = self._deck_size - SLOTS * len(self._stage.seats)

    def turn_up(self, seat: int, card: Card) -> float:
        hand = self.slots.hand(seat)
        self._draw(hand)
        hand.held[0].card = card
        return self.lay(hand)

    def find_up(self, card: Card) -> None:
        """A discard that is already there when the camera starts."""
        self._left -= 1
        self._discards.append(self._stage.find_lying(card, self._discard_pose()))

    def draw(self, seat: int) -> float:
        if self._stage.sometimes(Mess.NUDGES, 0.06):
            mess.nudge(self._stage, self._discards)
        hand = self.slots.hand(seat)
        drawn = self._draw(hand)
        self._ponder(seat, hand, in_view=self._stage.random.random() < 0.4)
        return drawn

    def take(self, seat: int) -> float:
        hand = self.slots.hand(seat)
        taken = hand.pick_up(self._discards.pop())
        self._ponder(seat, hand, in_view=True)
        return taken

    def ready_discard(self, seat: int, card: Card) -> Hand:
        """A hand that holds this card, on its way to the discards. `lay` or `race` finishes the move."""
        hand = self._resume(seat, card)
        hand.held[0].card = card
        return hand

    def ready_replace(self, seat: int, slot: int, card: Card) -> Hand:
        hand = self._resume(seat, None)
        old, self.slots.cards[seat][slot] = self.slots.cards[seat][slot], hand.held[0]
        old.card = card
        hand.exchange(old)
        return hand

    def ready_snap(self, seat: int, slot: int, card: Card, by: float | None = None) -> Hand:
        hand = self.slots.hand(seat, at=None if by is None else max(by - SNAP_SECONDS, self._stage.now - 0.5))
        piece = self.slots.cards[seat].pop(slot)
        piece.card = card
        self._snapped[piece] = seat, slot
        hand.pick_up(piece)
        return hand

    def lay(self, hand: Hand) -> float:
        self._discards += hand.held
        landed = hand.play(self._discard_pose())
        hand.leave()
        self._stage.now = max(self._stage.now, landed - 0.1)
        return landed

    def race(self, hands: Sequence[Hand], gaps: Sequence[float]) -> list[float]:
        """Slap cards on the discards, each so many seconds after the one before."""
        delays = [sum(gaps[:index]) for index in range(len(hands))]
        for hand in hands:
            away = hand.place - DISCARDS.place
            poised = DISCARDS.place + POISED * away / abs(away)
            hand.move(poised, 45, poses=[Pose(poised, hand.heading, roll=1)])
        first = max(hand.time - delay for hand, delay in zip(hands, delays, strict=True)) + SLAP_SECONDS
        for hand, delay in zip(hands, delays, strict=True):
            hand.wait_until(first + delay - SLAP_SECONDS)
            self._discards += hand.held
            hand.put(self._discard_pose(), lands=first + delay)
            hand.leave()
        return [first + delay for delay in delays]

    def send_back(self, card: Card) -> None:
        """A refused snap returns to its slot."""
        piece = next(piece for piece in reversed(self._discards) if piece.card == card)
        seat, slot = self._snapped.pop(piece)
        self._discards.remove(piece)
        self._stage.settle()
        hand = self.slots.hand(seat)
        hand.pick_up(piece)
        hand.put(self.slots.pose(seat, slot))
        hand.leave()
        self.slots.cards[seat][slot] = piece

    def put_back(self, seat: int, *, on_deck: bool) -> None:
        """Return a card that was drawn or taken out of turn."""
        hand = self._resume(seat, None)
        if on_deck:
            self._left += 1
            hand.move(DECK.place, 0, poses=[DECK._replace(layer=hand.time)])
            hand.pause(0.2, 0.4)
            self._stage.retire(hand.held, hand.time)
            hand.held = []
            hand.leave()
        else:
            self.lay(hand)

    def penalise(self, penalties: Mapping[int, int]) -> None:
        """Each player draws until they have this many penalty cards."""
        for seat, count in penalties.items():
            for slot in range(SLOTS, SLOTS + count):
                if slot not in self.slots.cards[seat]:
                    hand = self.slots.hand(seat)
                    self._draw(hand)
                    self.slots.cards[seat][slot] = hand.held[0]
                    hand.put(self.slots.pose(seat, slot))
                    hand.leave()

    def reshuffle(self, seat: int) -> float:
        """The deck has run out, so all but the top discard become a new one."""
        stage = self._stage
        stage.settle()
        hand = self.slots.hand(seat)
        *under, top = self._discards
        self._discards, self._left = [top], len(under)
        hand.pick_up(*under)
        hand.move(hand.place + CARD_LENGTH * 1.2, 0)  # out from under the top card
        hand.leave()
        return self._lay_deck(self.slots.hand(seat, at=hand.time + 1.5))

    def _draw(self, hand: Hand) -> float:
        if self._deck is None:
            raise ValueError("the script draws from an empty deck")
        self._left -= 1
        drawn = hand.draw(self._deck, None)
        if self._left == 0:
            hand.note("lift", (self._deck,))
            self._stage.retire([self._deck], drawn)
            self._deck = None
        return drawn

    def _ponder(self, seat: int, hand: Hand, *, in_view: bool) -> None:
        """Look at the card just picked up, over one's own cards or out of the picture."""
        if in_view:
            place, held = self.slots.places[seat].middle * 0.75, hand.held[0].pose
            tipped = Pose(place, hand.heading, roll=held.roll, curl=0 if held.face_up else 0.6)
            hand.move(place, 50, poses=[tipped])
            hand.pause(0.3, 0.9)
            self.slots.holding[seat] = hand
            self._stage.now = max(self._stage.now, hand.time)
        else:
            hand.leave()
            self._stage.wait(0.4, 1.0)

    def _resume(self, seat: int, card: Card | None) -> Hand:
        """The arm that holds the card drawn. It comes back face up only if it is to be discarded."""
        if hand := self.slots.holding.pop(seat, None):
            hand.wait_until(self._stage.now)
            return hand
        hand = Hand(self._stage, seat)
        hand.bring(card, face_up=card is not None)
        return hand

    def _lay_deck(self, hand: Hand) -> float:
        (self._deck,) = hand.bring(None, face_up=False, stack=True)
        landed = hand.put(roughly(self._stage, DECK))
        hand.leave()
        return landed

    def _discard_pose(self) -> Pose:
        place = DISCARDS.place + SHY_OF_THE_DECK + self._stage.scatter(11)
        return Pose(place, self._stage.random.gauss(math.pi / 2, 0.16), roll=1)
