"""A beam of hypotheses after each clue, filled cheapest first and only as far as it is needed.

Plain play costs one hypothesis a clue. A clue that is dear to explain sends the search back over the last
few, to the alternatives that were passed over as dearer.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from companion.inference.hypotheses import Charge, Deferred, Hypothesis, Lead, Sequel

MOST_ALIKE = 3  # hypotheses in one beam that leave the table looking the same
PATIENCE = 8  # clues beyond a lap of the table, over which the search goes back
RECENT = 3  # clues, whose leads are followed on their cost alone
HINDSIGHT = 3.0  # added to the leads of the oldest
UNAVOIDABLE = 0.7  # of what the best account has paid since, which is added too
MOST_LEADS = 800  # that are followed in one search, so that no clue holds up the table
OPEN_S = 20.0  # after the last sign of a foul, in which play may still tell for or against it


class Edge(NamedTuple):
    """A way into a beam from each hypothesis of the one so many clues `back`, for at least this cost."""

    back: int
    cost: float
    explain: Callable[[Hypothesis], Iterable[Lead]]


class Beam:
    """The hypotheses after one clue, and the leads that have yet to be followed."""

    def __init__(self, time: float, edges: Sequence[Edge]) -> None:
        self.time, self.edges = time, edges
        self.kept: list[Hypothesis] = []
        self.least = math.inf  # of their costs
        self.leads: list[tuple[float, int, Lead]] = []
        self._alike: dict[object, list[Hypothesis]] = defaultdict(list)

    def open_charges(self, each: Hypothesis) -> list[Charge]:
        return [c for c in each.charges if c.sequel is Sequel.WAITING or self.time - c.since < OPEN_S]

    def keep(self, each: Hypothesis) -> bool:
        """Not if the same state was reached more cheaply, or several much like it.

        So small variations of the best account never crowd out one that differs, and might clear a player.
        """
        charges = frozenset([(c.name, c.sequel is Sequel.WAITING) for c in self.open_charges(each)])
        last = next((step.move for step in each.back() if not step.clue.vague), None)
        mover = last and (last.seat, len(last.cards))
        deal = each.dealt_at and each.dealt_at.key
        alike = self._alike[each.lying[-RECENT:], mover, deal, each.taken, charges]
        cheaper = [other for other in alike if other.cost <= each.cost]
        if len(cheaper) >= MOST_ALIKE or any(other.state == each.state for other in cheaper):
            return False
        alike.append(each)
        self.kept.append(each)
        self.least = min(self.least, each.cost)
        return True


class Lattice:
    def __init__(self, start: Hypothesis) -> None:
        self.beams = [Beam(-math.inf, ())]
        self.beams[0].keep(start)
        self._window = len(start.state.seated) + PATIENCE
        self._order = count()

    def add(self, beam: Beam) -> None:
        self.beams.append(beam)
        for edge in beam.edges:
            for each in self.beams[-1 - edge.back].kept:
                self._offer(beam, Deferred(each.cost + edge.cost, partial(edge.explain, each)))
        for old in self.beams[-2 * self._window : 1 - 2 * self._window]:
            old.leads.clear()

    @property
    def horizon(self) -> float:
        """The time of the earliest clue whose alternatives can still all be tried."""
        return self.beams[max(len(self.beams) - self._window + RECENT, 0)].time

    def search(
        self, reach: Callable[[Sequence[Hypothesis]], float], since: float = math.inf, most: int = MOST_LEADS
    ) -> float:
        """Fill the last beam up to the cost that `reach` gives for what it holds. Returns how far it got.

        It is thorough from a few clues before `since`, or before the last.
        """
        beams, last = self.beams[-self._window :], self.beams[-1]
        handicaps = self._handicaps(beams, RECENT + sum(beam.time >= since for beam in beams))
        bound = reach(last.kept) if last.kept else math.inf
        for followed in count():
            if followed == most and not last.kept:
                beams, handicaps = [last], [0.0]
            costs = [
                b.leads[0][0] + more if b.leads else math.inf
                for b, more in zip(beams, handicaps, strict=True)
            ]
            cost = min(costs)
            if cost >= bound or (followed >= most and last.kept):
                break
            place = costs.index(cost)
            if self._follow(beams[place:]) and beams[place] is last:
                bound = reach(last.kept)
        return cost

    def _handicaps(self, beams: Sequence[Beam], spared: int) -> list[float]:
        """A slip soon shows, and one slip seldom explains all that has been dear since."""
        old = beams[:-spared]
        settled = old[-1].least if old else 0.0
        return [
            HINDSIGHT * (len(old) - place) / self._window + UNAVOIDABLE * max(settled - beam.least, 0.0)
            for place, beam in enumerate(old)
        ] + [0.0] * (len(beams) - len(old))

    def _follow(self, beams: Sequence[Beam]) -> bool:
        """Take up the first beam's cheapest lead. Says whether that kept a hypothesis."""
        beam = beams[0]
        _, _, lead = heappop(beam.leads)
        if isinstance(lead, Deferred):
            for found in lead.find():
                self._offer(beam, found)
            return False
        if not beam.keep(lead):
            return False
        for back, later in enumerate(beams[1:3], 1):
            for edge in later.edges:
                if edge.back == back:
                    self._offer(later, Deferred(lead.cost + edge.cost, partial(edge.explain, lead)))
        return True

    def _offer(self, beam: Beam, lead: Lead) -> None:
        heappush(beam.leads, (lead.cost, next(self._order), lead))
