"""Faces among the slots: a hand that is shown, or one card that is exposed and turned back."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from companion.inference import costs
from companion.inference.clues import Clue, Way
from companion.inference.faces import (
    AT_ONCE_S,
    BEARING_S,
    ONE_MOVEMENT_S,
    ClueFinder,
    Landing,
    between,
    landing_clue,
)
from companion.inference.slots.layout import Spot
from companion.inference.slots.places import CARRYING_S, Places
from companion.rules.events import SLOTS
from companion.rules.game import Transfer

SHOWDOWN_S = 30.0  # a face with no other in the slots for so long was not shown with its hand


class Showdown:
    def __init__(self, finder: ClueFinder, places: Places) -> None:
        self._finder, self._places = finder, places
        self._empty_keys: dict[int, int] = defaultdict(lambda: next(finder.keys))  # of each seat's clue

    def find(self, since: float) -> Iterator[Clue]:
        hands: dict[int, dict[Spot, Landing]] = {}
        expose = self._finder.verbs.get((Transfer("slot", "slot", face_up=True),))
        for landing, spot in self._places.turnings:
            if spot.seat is None:
                continue
            if not self._was_brief(landing):
                hand = hands.setdefault(spot.seat, {})
                first = hand.get(spot)
                same = first and first.lay_at(landing.time) and landing.time - first.time < BEARING_S
                if not (first and same and first.face.reading.certain):
                    hand[spot] = landing
            elif landing.time >= since and expose and landing in self._places.turned_back:
                way = Way(0.0, expose, spot.seat, spot.name)
                yield landing_clue(landing, [way], self._cost_of_no_exposure(landing, spot))
        sizes = self._places.sizes() if hands else {}
        alone = all(len(each) == 1 for each in hands.values())
        shown = [c for seat in hands if (c := self._shown(seat, hands[seat], sizes.get(seat), alone=alone))]
        yield from shown
        for seat, size in sizes.items() if shown else ():
            if seat not in hands and size != 0 and self._was_played_out(seat):
                way, time = shown[0].ways[0]._replace(seat=seat, unseen=0), max(c.time for c in shown)
                yield Clue(self._empty_keys[seat], time + AT_ONCE_S, (way,), costs.PHANTOM_LIFT)

    def _was_played_out(self, seat: int) -> bool:
        """Whatever its count says. The last card went alone, as one was thrown: it was not just picked up."""
        bared = sorted(spot.bare_since for spot in self._places.spots if spot.seat == seat)
        if len(bared) < len(SLOTS) or not bared[-2] + AT_ONCE_S < bared[-1] < math.inf:
            return False
        return any(each.time < bared[-1] + CARRYING_S for each in self._places.thrown(bared[-1] - CARRYING_S))

    def _cost_of_no_exposure(self, landing: Landing, spot: Spot) -> float:
        """One that soon lands again was only on its way to the pile."""
        soon = between(self._finder.landings, landing.time, landing.time + BEARING_S)
        if any(each.twin is landing for each in soon):
            return 0.0
        # No later play rests on it, so only a penalty card can show that it was not glimpsed in the fingers.
        return min(self._finder.cost_of_phantom(landing), costs.MISREAD if spot.backed else costs.FIDGET)

    def _was_brief(self, landing: Landing) -> bool:
        """It went down or away again before any other face was shown."""
        if (lift := landing.lift) is None:
            return False
        others = (each.landing for each in self._places.turnings if each.landing is not landing)
        company = (o for o in others if abs(o.time - landing.time) < SHOWDOWN_S and o.time < lift.time)
        return not any(other.lift is None or other.lift.time > landing.time for other in company)

    def _shown(self, seat: int, hand: dict[Spot, Landing], size: int | None, *, alone: bool) -> Clue | None:
        # A face where no back lay was only in someone's fingers if play went on, or if it is one too many and
        # was not plainly left there. A count can be wrong, and a card that is left out is a wrong score.
        latest = max(card.time for card in hand.values())
        played = [each.time for each in self._places.thrown(min(card.time for card in hand.values()))]
        fresh = [spot for spot, card in hand.items() if not any(card.time < time < latest for time in played)]
        stayed = [s for s in fresh if hand[s].face.reading.certain and hand[s].lay_at(latest + CARRYING_S)]
        firm = [spot for spot in hand if spot.backed or spot in stayed]
        real = firm + sorted((spot for spot in fresh if spot not in firm), key=lambda spot: -hand[spot].time)
        kept = max(len(firm), len(real) if size is None else size, 1)
        cards = sorted((hand[spot] for spot in real[:kept]), key=lambda landing: landing.time)
        last, verb = cards[-1].time, self._finder.verbs.get((Transfer("slot", "slot", True, None),))
        spots = [spot for spot in self._places.spots if spot.seat == seat and spot not in hand]
        backs = sum(spot.filled_at < last < spot.bare_since + ONE_MOVEMENT_S for spot in spots)
        short = backs if size is None else max(size - len(cards), 0)
        begun = not (alone and len(cards) == 1 and max(backs, short) > 1)
        if not (verb and begun) or ((short or backs) and self._finder.waits(last, CARRYING_S)):
            return None
        plain = sum(spot.backed and hand[spot].face.reading.certain for spot in real)
        nothing = costs.PHANTOM_FACE * plain + costs.FIDGET * (len(cards) - plain)
        way, faces = Way(0.0, verb, seat, unseen=min(short, backs)), tuple(card.face for card in cards)
        first = min((hand[spot] for spot in fresh), key=lambda card: card.time)
        # A hand that was shown early, and then swapped with, is shown again.
        again = [b.time for a, b in pairwise(cards) if b.time - a.time > CARRYING_S]
        return Clue(first.key, max([first.time, *again]), (way,), nothing, faces, ONE_MOVEMENT_S)
