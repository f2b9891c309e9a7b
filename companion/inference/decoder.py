"""Keep the likeliest accounts of a round as clues come, change and go."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from companion.inference import costs
from companion.inference.clues import Clue
from companion.inference.explain import Explainer
from companion.inference.hypotheses import Charge, Deferred, Hypothesis, Lead, Position, Step, StepKey
from companion.inference.lattice import MOST_LEADS, Beam, Edge, Lattice
from companion.inference.proof import is_unprovable
from companion.inference.replay import HouseRule
from companion.rules.options import Options
from companion.rules.state import Setup

MARGIN = 2.5  # behind the best, to which accounts are always looked for
CLEARING_MARGIN = 5.3  # and one that would clear a player: with none at 200 to 1, a foul is proved
DEALING_S = 10.0  # the least that a shuffle and a deal can take
SWAPPABLE_S = 1.5  # clues further apart than this came in the order of their times
LAST_WORD = 3 * MOST_LEADS  # are followed when a round is left, as no later clue will go on with the search
FIRST_CLUES = 8  # by when a new round has shown itself, or is none


class Odds(NamedTuple):
    """Of a foul, against the best account that clears its player."""

    share: float
    shaky: frozenset[int] = frozenset()  # the clues which that account takes to be misread
    contested: bool = False  # it has someone else foul instead


class Account(NamedTuple):
    """The best hypothesis, and how far the others agree with it."""

    steps: list[Step]
    charges: list[tuple[Charge, Odds]]
    other_seats: dict[StepKey, float]  # the share that gives a move to someone else
    dealt_at: Clue | None  # where a new round began, if one did
    deal_share: float


class Decoder:
    """Each of `house_rules` is one that the table may be playing without having said so."""

    def __init__(self, setup: Setup, house_rules: Iterable[Options] = ()) -> None:
        self._game, self._house_rules = setup.game, [HouseRule(rule) for rule in house_rules]
        self._lattice = Lattice(Hypothesis(0.0, Position(setup.deal())))
        self._new_round = Position(replace(setup, dealer=None, penalties=()).deal())
        self._clues: list[Clue] = []
        self._odds: list[dict[object, Odds]] = [{}]  # after each clue, by the name of a charge

    def decode(self, clues: Sequence[Clue]) -> None:
        """All of the round's clues so far, in order of time. It goes back to the first that has changed."""
        pairs = zip(self._clues, clues, strict=False)
        changed = (index for index, (old, new) in enumerate(pairs) if old is not new)
        unchanged = next(changed, min(len(self._clues), len(clues)))
        del self._clues[unchanged:], self._odds[unchanged + 1 :], self._lattice.beams[unchanged + 1 :]
        for clue in clues[unchanged:]:
            self._lattice.add(Beam(clue.time, list(self._edges(clue))))
            self._clues.append(clue)
            self._odds.append(self._weigh(_cost, self._odds[-1]))

    @property
    def silent_from(self) -> float:
        """When the table will have stopped playing, unless it shows another card."""
        shown = (clue.time for clue in reversed(self._clues) if (clue.faces or clue.told) and not clue.faint)
        return next(shown, math.inf) + DEALING_S

    def account(self, now: float, *, stopped: bool = True) -> Account:
        """A table that has stopped playing has probably finished.

        That tells against nobody until the round is left for good, as a table also stops for a question.
        Nor does it if nothing but the account itself says that play `stopped`.
        """
        odds, cost = self._odds[-1], _cost
        if now >= self.silent_from:
            old = min((each for each in self._beam.kept if not each.dealt_at), key=_cost, default=None)
            cost = partial(_cost_if_over, costs.ABANDONED if now == math.inf else costs.STOPPED, old)
            weighed = self._weigh(cost, odds, LAST_WORD if now == math.inf else MOST_LEADS)
            if now == math.inf and stopped:
                odds = {name: max(each, odds.get(name, each), key=_share) for name, each in weighed.items()}
        beam = self._beam.kept
        best = min(beam, key=cost)
        weights = [(each, math.exp(cost(best) - cost(each))) for each in beam]
        total = sum(weight for _, weight in weights)
        rivals = [(each, weight / total) for each, weight in weights if each is not best]
        steps = list(best.back())[::-1]
        settled = best.dealt_at not in self._clues[-FIRST_CLUES:]
        return Account(
            steps,
            [(charge, odds.get(charge.name, _EVEN)) for charge in best.charges],
            _other_seats(steps, rivals),
            best.dealt_at,
            1.0 if settled else 1 - sum(share for each, share in rivals if not each.dealt_at),
        )

    @property
    def _beam(self) -> Beam:
        return self._lattice.beams[-1]

    def _weigh(
        self, cost: Callable[[Hypothesis], float], before: Mapping[object, Odds], most: int = MOST_LEADS
    ) -> dict[object, Odds]:
        """Search until each open charge has a rival, or could have none worth counting."""
        lattice, beam, odds = self._lattice, self._beam, dict(before)

        def rivals(kept: Sequence[Hypothesis]) -> tuple[Hypothesis, dict[Charge, Hypothesis | None]]:
            best, *others = sorted(kept, key=cost)
            others = [each for each in others if each.dealt_at is best.dealt_at]  # of the same round
            return best, {
                charge: next((each for each in others if not _holds(each, charge)), None)
                for charge in beam.open_charges(best)
                if before.get(charge.name) != _PROVED and charge.time >= lattice.horizon
            }

        def reach(kept: Sequence[Hypothesis]) -> float:
            best, found = rivals(kept)
            gaps = (cost(rival) - cost(best) if rival else math.inf for rival in found.values())
            return cost(best) + min(max([MARGIN, *gaps]), CLEARING_MARGIN)

        lattice.search(lambda kept: min(map(cost, kept)) + MARGIN)
        since = min((charge.time for charge in rivals(beam.kept)[1]), default=math.inf)
        if since == math.inf:
            return odds
        searched = lattice.search(reach, since, most)
        best, found = rivals(beam.kept)
        found = {charge: rival for charge, rival in found.items() if charge.time >= since}
        for charge, rival in found.items():
            gap = round(min(searched, cost(rival) if rival else math.inf) - cost(best), 3)
            if is_unprovable(best, charge, self._clues):
                gap = min(gap, MARGIN)
            misread = {*rival.misread} - {*best.misread} if rival else set()
            contested = rival is not None and not all(_holds(best, other) for other in rival.charges)
            likely = Odds(1 / (1 + math.exp(-gap)), frozenset(key for key, _ in misread), contested)
            odds[charge.name] = _PROVED if gap >= CLEARING_MARGIN else likely
        return odds

    def _edges(self, clue: Clue) -> Iterator[Edge]:
        explainer = Explainer(clue, self._game)
        yield Edge(1, 0.0, explainer.explain)
        if clue.faces and not (clue.told or clue.faint):
            rested = clue.time >= self.silent_from
            yield Edge(
                1, costs.HASTY_DEAL * (not rested), partial(self._dealt_again, explainer, clue, rested)
            )
        if self._house_rules and clue.ways:
            yield Edge(1, costs.HOUSE_RULE, partial(self._by_other_rules, explainer))
        ordered = self._game.layout != "pairs" or any(each.told for each in (clue, *self._clues[-1:]))
        if ordered and self._clues and (cost := _of_swapping(first := self._clues[-1], clue)) < math.inf:
            early, late = replace(clue, time=first.time), replace(first, time=clue.time)
            yield Edge(
                2, cost, partial(_swapped, Explainer(early, self._game), Explainer(late, self._game), cost)
            )

    def _dealt_again(
        self, explainer: Explainer, clue: Clue, rested: bool, each: Hypothesis
    ) -> Iterator[Lead]:
        """A deal can be out of view. All that shows of it is a rest, and then play that fits a new round."""
        latest = next((step for step in each.back() if step.move.cards), None)
        if each.dealt_at or latest is None or clue.time - latest.clue.time < DEALING_S:
            return
        if each.state.result.finished:
            cost = costs.HASTY_DEAL * (not rested)
        elif rested and clue.alone:
            cost = costs.ABANDONED
        else:
            return
        yield from explainer.explain(Hypothesis(each.cost + cost, self._new_round, dealt_at=clue))

    def _by_other_rules(self, explainer: Explainer, each: Hypothesis) -> Iterator[Lead]:
        for rule in self._house_rules:
            if assumed := rule.assumed_by(each):
                yield from explainer.explain(assumed)


_EVEN, _PROVED = Odds(0.5), Odds(1.0)


def _cost(each: Hypothesis) -> float:
    return each.cost


def _cost_if_over(unfinished: float, best: Hypothesis | None, each: Hypothesis) -> float:
    """Silence is no sign of a deal, nor of a foul that the `best` account of this round does not hold.

    Nor, where that account has ended, does it tell one ending from another.
    """
    judged = best if each.dealt_at else each
    if judged is None or best is None:
        return each.cost
    fair = best.state.result.finished or all(_holds(best, charge) for charge in judged.charges)
    return each.cost + (0.0 if fair and judged.state.result.finished else unfinished)


def _share(odds: Odds) -> float:
    return odds.share


def _holds(each: Hypothesis, charge: Charge) -> bool:
    """A foul that carries no penalty is not cleared by being taken for one that does."""
    kinds = [other.kind for other in each.charges if (other.key, other.seat) == (charge.key, charge.seat)]
    if not kinds or charge.kind in kinds:
        return bool(kinds)
    free = [each.state.punish(kind, charge.seat) is each.state for kind in (charge.kind, *kinds)]
    return free[0] and not all(free)


def _of_swapping(first: Clue, second: Clue) -> float:
    """A slack is two standard deviations of a time."""
    gap, slack = second.time - first.time, math.hypot(first.slack, second.slack)
    if gap > SWAPPABLE_S + slack or (first.told and second.told) or first.key in second.reverses:
        return math.inf
    by_time = min(2 * (gap / slack) ** 2 if slack else math.inf, costs.MISTIMED)
    return max(by_time, costs.MISSTACKED * (first.stacked and second.stacked))


def _swapped(second: Explainer, first: Explainer, cost: float, each: Hypothesis) -> Iterator[Lead]:
    """Two clues the other way round."""

    def then_first(find: Callable[[], Iterable[Lead]]) -> Iterator[Lead]:
        for lead in find():
            if isinstance(lead, Deferred):
                yield Deferred(lead.cost, partial(then_first, lead.find))
            else:
                yield from first.explain(lead)

    return then_first(partial(second.explain, each.paying(cost), plainly=True))


def _other_seats(steps: list[Step], rivals: list[tuple[Hypothesis, float]]) -> dict[StepKey, float]:
    shares: dict[StepKey, float] = defaultdict(float)
    ours = {step.key: step for step in steps} if rivals else {}
    for rival, share in rivals:
        for step in rival.back():
            if (own := ours.get(step.key)) is step:
                break
            if own and own.move.verb == step.move.verb and own.move.seat != step.move.seat:
                shares[step.key] += share
    return shares
