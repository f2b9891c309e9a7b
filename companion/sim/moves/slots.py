"""The table of Dutch and Kabloosh: a deck, the discards, and each player's face-down cards."""

import math
from collections.abc import Mapping, Sequence

from companion.cards import Card
from companion.sim.moves import dealing, mess
from companion.sim.moves.hand import Hand
from companion.sim.moves.layout import DECK, DISCARDS, Place
from companion.sim.moves.stage import Stage
from companion.sim.setting import Mess
from companion.sim.timeline import Piece, Pose

POISED = 105.0  # mm short of the discards, where a racing card waits
SLAP_SECONDS = 0.16
SNAP_SECONDS = 1.5  # roughly, from the hand's first movement to the card being poised
SLOTS = 4


class SlotTable:
    def __init__(self, stage: Stage, places: Sequence[Place], deck_size: int) -> None:
        self._stage = stage
        self._places = places
        self._deck_size = deck_size
        self._cards: list[dict[int, Piece]] = []  # by seat, then by slot from 0; penalty cards from SLOTS up
        self._discards: list[Piece] = []
        self._deck: Piece | None = None
        self._left = 0  # in the deck
        self._holding: dict[int, Hand] = {}  # arms that wait in view with a card
        self._snapped: dict[Piece, tuple[int, int]] = {}  # the seat and slot that each snap came from
        stage.reserved += [DECK, DISCARDS, *(pose for place in places for pose in place.all_poses)]

    def deal(self, dealer: int, *, seen: bool) -> None:
        """If the deal is not seen, the cards are already there when the camera starts."""
        stage = self._stage
        seats = [(dealer + 1 + turn) % len(stage.seats) for turn in stage.seats]
        order = [(seat, slot) for slot in range(SLOTS) for seat in seats]
        poses = [self._slot_pose(*where) for where in order]
        if seen:
            dealt = dealing.deal(stage, dealer, poses, brisk=False)
            hand = Hand(stage, dealer)
            (self._deck,) = hand.bring(None, face_up=False, stack=True)
            hand.put(self._roughly(DECK))
            hand.leave()
        else:
            dealt = [stage.find_lying(None, pose) for pose in poses]
            self._deck = stage.find_lying(None, self._roughly(DECK), stack=True)
        self._cards = [
            {slot: dealt[order.index((seat, slot))] for slot in range(SLOTS)} for seat in stage.seats
        ]
        self._discards, self._holding, self._left = [], {}, self._deck_size - len(dealt)

    def turn_up(self, seat: int, card: Card) -> float:
        hand = self._hand(seat)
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
        hand = self._hand(seat)
        drawn = self._draw(hand)
        self._ponder(seat, hand, in_view=self._stage.random.random() < 0.4)
        return drawn

    def take(self, seat: int) -> float:
        hand = self._hand(seat)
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
        old, self._cards[seat][slot] = self._cards[seat][slot], hand.held[0]
        old.card = card
        hand.exchange(old)
        return hand

    def ready_snap(self, seat: int, slot: int, card: Card, by: float | None = None) -> Hand:
        hand = self._hand(seat, at=None if by is None else max(by - SNAP_SECONDS, self._stage.now - 0.5))
        piece = self._cards[seat].pop(slot)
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
            poised = DISCARDS.place + POISED * (hand.place - DISCARDS.place) / abs(
                hand.place - DISCARDS.place
            )
            hand.move(poised, 45, poses=[Pose(poised, hand.heading, roll=1)])
        first = max(hand.time - delay for hand, delay in zip(hands, delays, strict=True)) + SLAP_SECONDS
        for hand, delay in zip(hands, delays, strict=True):
            hand.time = first + delay - SLAP_SECONDS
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
        hand = self._hand(seat)
        hand.pick_up(piece)
        hand.put(self._slot_pose(seat, slot))
        hand.leave()
        self._cards[seat][slot] = piece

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
                if slot not in self._cards[seat]:
                    hand = self._hand(seat)
                    self._draw(hand)
                    self._cards[seat][slot] = hand.held[0]
                    hand.put(self._slot_pose(seat, slot))
                    hand.leave()

    def any_slot(self, seat: int) -> int:
        return min(self._cards[seat])

    def peek(self, seat: int, owner: int, slot: int, *, eager: bool) -> float:
        """Lift a card towards oneself, look at it, and put it back. Nobody waits for an eager look."""
        start = self._stage.now
        piece = self._cards[owner][slot]
        hand = self._hand(seat)
        lay = piece.pose
        lifted = hand.pick_up(piece)
        towards = lay.place + self._stage.facing(seat) * 25
        hand.move(towards, 14, poses=[Pose(towards, hand.heading, curl=1)], seconds=0.3)
        hand.pause(0.5, 1.0)
        hand.put(self._slot_pose(owner, slot))
        hand.leave()
        if eager:
            self._stage.now = start
        return lifted

    def expose(self, seat: int, slot: int, card: Card) -> float:
        piece = self._cards[seat][slot]
        piece.card = card
        hand = self._hand(seat)
        turned = hand.turn_over(piece)
        hand.leave()
        hand = self._hand(seat, at=hand.time + 0.7)
        hand.turn_over(piece)
        hand.leave()
        return turned

    def swap(self, seat: int, first: tuple[int, int], second: tuple[int, int]) -> float:
        one, other = self._cards[first[0]][first[1]], self._cards[second[0]][second[1]]
        self._cards[first[0]][first[1]], self._cards[second[0]][second[1]] = other, one
        hand = self._hand(seat)
        hand.pick_up(one)
        hand.exchange(other)
        landed = hand.put(self._slot_pose(*first))
        hand.leave()
        return landed

    def trade(self, seat: int, partner: int) -> float:
        """Two players pick up their slots, and lay them out in front of each other."""
        self._stage.settle()
        hands = {owner: self._hand(owner) for owner in (seat, partner)}
        given = {}
        for owner, hand in hands.items():
            given[owner] = {
                slot: self._cards[owner].pop(slot) for slot in range(SLOTS) if slot in self._cards[owner]
            }
            if given[owner]:
                hand.pick_up(*given[owner].values())
        for owner, taker in ((seat, partner), (partner, seat)):
            hand = hands[owner]
            hand.time = max(other.time for other in hands.values())
            hand.held = list(given[owner].values())
            self._cards[taker] |= given[owner]
            if hand.held:
                hand.put(*(self._slot_pose(taker, slot) for slot in given[owner]))
        for hand in hands.values():
            hand.leave()
        return hands[partner].time

    def reshuffle(self, seat: int) -> float:
        """All but the top discard become the new deck."""
        stage = self._stage
        stage.settle()
        hand = self._hand(seat)
        *under, top = self._discards
        self._discards, self._left = [top], self._left + len(under)
        hand.pick_up(*under)
        hand.leave()
        if self._deck:
            stage.retire([self._deck], hand.time + 2)
        hand = self._hand(seat, at=hand.time + 1.5)
        (self._deck,) = hand.bring(None, face_up=False, stack=True)
        landed = hand.put(self._roughly(DECK))
        hand.leave()
        return landed

    def show(self, seat: int, cards: Sequence[Card]) -> float:
        """Turn a hand over in place, slot by slot. The next player may not wait for the end of it."""
        stage, start = self._stage, self._stage.now
        hand = self._hand(seat)
        for slot, card in zip(sorted(self._cards[seat]), cards, strict=True):
            self._cards[seat][slot].card = card
            hand.turn_over(self._cards[seat][slot])
        shown = hand.time
        hand.leave()
        if stage.sometimes(Mess.HASTE, 0.6):
            stage.now = start + stage.random.uniform(0.4, 1.5)
        return shown

    def fidget(self) -> None:
        """Someone touches or straightens a card of theirs, or begins a snap and thinks again."""
        stage = self._stage
        seat = stage.random.choice(stage.seats)
        if seat in self._holding or not self._cards[seat]:
            return
        slot = stage.random.choice(list(self._cards[seat]))
        piece, hand = self._cards[seat][slot], self._hand(seat)
        kind = stage.random.random()
        if kind < 0.4:
            hand.move(piece.pose.place, 0)
            hand.pause(0.3, 1.0)
        elif kind < 0.8:
            hand.shift([piece], [self._slot_pose(seat, slot)._replace(layer=piece.pose.layer)])
        else:
            hand.pick_up(piece)
            hand.move((piece.pose.place + DISCARDS.place) / 2)
            hand.pause(0.1, 0.3)
            hand.put(self._slot_pose(seat, slot))
        hand.leave()

    def _hand(self, seat: int, at: float | None = None) -> Hand:
        return Hand(self._stage, seat, at=at, spare=seat in self._holding)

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
            place, held = self._places[seat].middle * 0.75, hand.held[0].pose
            hand.move(
                place, 50, poses=[Pose(place, hand.heading, roll=held.roll, curl=0.6 * (1 - held.roll))]
            )
            hand.pause(0.3, 0.9)
            self._holding[seat] = hand
            self._stage.now = max(self._stage.now, hand.time)
        else:
            hand.leave()
            self._stage.wait(0.4, 1.0)

    def _resume(self, seat: int, card: Card | None) -> Hand:
        """The arm that holds the card drawn. It comes back face up only if it is to be discarded."""
        if hand := self._holding.pop(seat, None):
            hand.time = max(hand.time, self._stage.now)
            return hand
        hand = Hand(self._stage, seat)
        hand.bring(card, face_up=card is not None)
        return hand

    def _slot_pose(self, seat: int, slot: int) -> Pose:
        place = self._places[seat]
        return self._roughly(place.slots[slot] if slot < SLOTS else place.penalty(slot - SLOTS))

    def _discard_pose(self) -> Pose:
        return Pose(
            DISCARDS.place + 8 + self._stage.scatter(11),
            math.pi / 2 + self._stage.random.gauss(0, 0.16),
            roll=1,
        )

    def _roughly(self, pose: Pose) -> Pose:
        return Pose(pose.place + self._stage.scatter(4), pose.angle + self._stage.random.gauss(0, 0.035))
