"""Each player's face-down cards in Dutch and Kabloosh, and what is done to them where they lie."""

from collections.abc import Sequence

from companion.cards import Card
from companion.sim.moves import dealing
from companion.sim.moves.hand import Hand
from companion.sim.moves.layout import DISCARDS, Place
from companion.sim.moves.stage import Stage
from companion.sim.setting import Mess
from companion.sim.timeline import Piece, Pose

SLOTS = 4


class Slots:
    def __init__(self, stage: Stage, places: Sequence[Place]) -> None:
        self._stage = stage
        self.places = places
        self.cards: list[dict[int, Piece]] = []  # by seat, then by slot from 0; penalty cards from SLOTS up
        self.holding: dict[int, Hand] = {}  # arms that wait in view with a card drawn or taken
        stage.reserved += [pose for place in places for pose in place.all_poses]

    def deal(self, dealer: int, *, seen: bool) -> None:
        stage = self._stage
        seats = [(dealer + 1 + turn) % len(stage.seats) for turn in stage.seats]
        order = [(seat, slot) for slot in range(SLOTS) for seat in seats]
        poses = [self.pose(*where) for where in order]
        if seen:
            dealt = dealing.deal(stage, dealer, poses, brisk=False)
        else:
            dealt = [stage.find_lying(None, pose) for pose in poses]
        self.cards, self.holding = [{} for _ in seats], {}
        for (seat, slot), piece in zip(order, dealt, strict=True):
            self.cards[seat][slot] = piece

    def any_slot(self, seat: int) -> int:
        return min(self.cards[seat])

    def peek(self, seat: int, owner: int, slot: int, *, eager: bool) -> float:
        """Lift a card towards oneself, look at it, and put it back. Nobody waits for an eager look."""
        start = self._stage.now
        piece = self.cards[owner][slot]
        hand = self.hand(seat)
        lay = piece.pose
        lifted = hand.pick_up(piece)
        towards = lay.place + self._stage.facing(seat) * 25
        hand.move(towards, 14, poses=[Pose(towards, hand.heading, curl=1)], seconds=0.3)
        hand.pause(0.5, 1.0)
        hand.put(self.pose(owner, slot))
        hand.leave()
        if eager:
            self._stage.now = start
        return lifted

    def expose(self, seat: int, slot: int, card: Card) -> float:
        piece = self.cards[seat][slot]
        piece.card = card
        hand = self.hand(seat)
        turned = hand.turn_over(piece)
        hand.leave()
        hand = self.hand(seat, at=hand.time + 0.7)
        hand.turn_over(piece)
        hand.leave()
        return turned

    def swap(self, seat: int, first: tuple[int, int], second: tuple[int, int]) -> float:
        one, other = self.cards[first[0]][first[1]], self.cards[second[0]][second[1]]
        self.cards[first[0]][first[1]], self.cards[second[0]][second[1]] = other, one
        hand = self.hand(seat)
        hand.pick_up(one)
        hand.exchange(other)
        landed = hand.put(self.pose(*first))
        hand.leave()
        return landed

    def trade(self, seat: int, partner: int) -> float:
        """Two players pick up their slots, and lay them out in front of each other."""
        self._stage.settle()
        hands = {owner: self.hand(owner) for owner in (seat, partner)}
        given = {}
        for owner, hand in hands.items():
            given[owner] = {
                slot: self.cards[owner].pop(slot) for slot in range(SLOTS) if slot in self.cards[owner]
            }
            if given[owner]:
                hand.pick_up(*given[owner].values())
        for owner, taker in ((seat, partner), (partner, seat)):
            hand = hands[owner]
            hand.time = max(other.time for other in hands.values())
            hand.held = list(given[owner].values())
            self.cards[taker] |= given[owner]
            if hand.held:
                hand.put(*(self.pose(taker, slot) for slot in given[owner]))
        traded = max(hand.time for hand in hands.values())
        for hand in hands.values():
            hand.leave()
        return traded

    def show(self, seat: int, cards: Sequence[Card]) -> float:
        """Turn a hand over in place, slot by slot. The next player may not wait for the end of it."""
        stage, start = self._stage, self._stage.now
        hand = self.hand(seat)
        for slot, card in zip(sorted(self.cards[seat]), cards, strict=True):
            self.cards[seat][slot].card = card
            hand.turn_over(self.cards[seat][slot])
        shown = hand.time
        hand.leave()
        if stage.sometimes(Mess.HASTE, 0.6):
            stage.now = start + stage.random.uniform(0.4, 1.5)
        return shown

    def fidget(self) -> None:
        """Someone touches, straightens or rearranges their cards, or begins a snap and thinks again."""
        stage = self._stage
        seat = stage.random.choice(stage.seats)
        if seat in self.holding or not self.cards[seat]:
            return
        slot = stage.random.choice(list(self.cards[seat]))
        kind = stage.random.random()
        # Two cards that nobody has seen can change places without making the script untrue.
        unseen = [(seat, slot) for slot, piece in self.cards[seat].items() if slot < SLOTS and not piece.card]
        if kind < 0.12 and len(unseen) > 1:
            self.swap(seat, *stage.random.sample(unseen, 2))
            return
        piece, hand = self.cards[seat][slot], self.hand(seat)
        if kind < 0.45:
            hand.move(piece.pose.place, 0)
            hand.pause(0.3, 1.0)
        elif kind < 0.8:
            hand.shift([piece], [self.pose(seat, slot)._replace(layer=piece.pose.layer)])
        else:
            hand.pick_up(piece)
            hand.move((piece.pose.place + DISCARDS.place) / 2)
            hand.pause(0.1, 0.3)
            hand.put(self.pose(seat, slot))
        hand.leave()

    def hand(self, seat: int, at: float | None = None) -> Hand:
        return Hand(self._stage, seat, at=at, spare=seat in self.holding)

    def pose(self, seat: int, slot: int) -> Pose:
        place = self.places[seat]
        return roughly(self._stage, place.slots[slot] if slot < SLOTS else place.penalty(slot - SLOTS))


def roughly(stage: Stage, pose: Pose) -> Pose:
    return Pose(pose.place + stage.scatter(4), pose.angle + stage.random.gauss(0, 0.035))
