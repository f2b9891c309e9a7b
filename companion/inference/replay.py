"""Play a hypothesis again with one thing changed: a misread card, a face-down move, or a house rule."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile
from typing import TypeAlias

from companion.cards import Card, Suit
from companion.inference import costs
from companion.inference.hypotheses import TAKE, Hypothesis, Position, Step
from companion.rules.events import Event, Reading
from companion.rules.options import Options
from companion.rules.state import Outcome

MOST_MISREADINGS = 6  # cards that are doubted for one move
_HINDSIGHT = 99  # in the key of a move that only much later play showed to have been missed
_Replayed: TypeAlias = tuple[Step | None, Position]


def least_misreading(now: Hypothesis) -> float:
    """No account with a misread card costs less than this more."""
    faces = (face for step in islice(now.back(), _lap(now)) for face in step.clue.faces)
    return min([costs.MISREAD, *(face.doubt for face in faces)])


def misreadings(now: Hypothesis, outcome: Outcome) -> Iterator[Hypothesis]:
    """The accounts where one card was another, so that the last move, which had this outcome, is clean."""
    assert now.last
    game, move = now.state.setup.game, now.last.move
    # No proof names every card that says whose turn it is.
    lately = not outcome.violations or any(game.foul_kind(each.kind).reminder for each in outcome.violations)
    proofs = [violation.proof for violation in outcome.violations]
    cited = {at for proof in proofs for at in (*proof.cites, move.at)}
    behind = cited.union(*(proof.rests_on for proof in proofs))
    whole_round = any(proof.whole_round for proof in proofs)
    since = min((proof.since for proof in proofs if proof.since is not None), default=math.inf)
    suspects = {reading.card for step in now.back() if step.key[0] in cited for reading in step.move.cards}
    steps: list[Step] = []
    doubted = 0
    for step in now.back() if proofs else islice(now.back(), _lap(now)):
        steps.append(step)
        recent, key = len(steps) <= _lap(now), step.key[0]
        own = key >= since and step.move.seat == move.seat
        swept = len(steps) > 1 and steps[-2].key[0] in cited and steps[-2].before.sweeps(steps[-2].move.verb)
        if not ((recent and lately) or key in behind or whole_round or own or swept):
            continue
        for place, face in enumerate(step.clue.faces if step.seen and not step.clue.told else ()):
            again = any(later.clean and Reading(face.card) in later.move.cards for later in steps[1:-1])
            if again or face.card != step.move.cards[place].card:
                continue  # a card that was later played again, and read the same, was read right
            if (cleared := _could_be_cleared(now, steps, place)) is None:
                continue
            others = [
                (cost, card)
                for cost, card in face.others()
                if recent or card in suspects or (face.card and card.rank is face.card.rank)
            ]
            found = list(_as_others(*cleared, place, others))
            if not found and recent and key in cited:
                found = list(islice(_as_any_other(*cleared, place), 1))
            doubted += bool(found)
            yield from found
        if doubted >= MOST_MISREADINGS:
            return


def found_late(each: Hypothesis, card: Card) -> Hypothesis | None:
    """The account in which the latest card of the pile that was not seen to be played is this one."""
    steps: list[Step] = []
    for step in takewhile(lambda step: not step.before.sweeps(step.move.verb), each.back()):
        steps.append(step)
        shown = step.seen and (step.clue.faces or step.clue.told)
        if not shown and step.move.cards and step.move.card is None:
            move = replace(step.move, cards=(Reading(card, sure=False),))
            replayed = _with_first([*steps[:-1], replace(step, clean=True)], move)
            return replayed and each._replace(last=replayed[0], position=replayed[1])
    return None


def hidden_moves(now: Hypothesis) -> Iterator[Hypothesis]:
    """The accounts where cards changed hands unseen, so that the last move's are where they should be.

    Of the chances to move them between the same hands, the latest stands for all.
    """
    assert now.last
    later, found = [now.last], set[frozenset[int]]()
    for step in islice(now.back(), 1, None):
        guessed = not step.move.cards and ((step.clue.vague and not step.clue.told) or not step.seen)
        for move in step.before.legal.values():
            if (hands := frozenset(move.seats[-2:])) in found or not _bears_on(now.last.move, move, step):
                continue
            instead = guessed and step.move.seat == move.seat
            hidden = replace(step, key=step.key if instead else (step.key[0], _HINDSIGHT), clean=True)
            steps = [*later, hidden] if instead else [*later, step, hidden]
            if replayed := _with_first(steps, replace(move, time=step.move.time, at=step.key[0])):
                found.add(hands)
                yield now._replace(last=replayed[0], position=replayed[1])
        later.append(step)


def _bears_on(shown: Event, move: Event, step: Step) -> bool:
    """Whether a move, made at that step, could have brought the shown cards to their hand, or taken one."""
    transfer = step.before.transfer(move.verb)
    if transfer != TAKE:
        return transfer.target == "their-slot" and transfer.cards != 1 and shown.seat in move.seats[-2:]
    top = next((each.move for each in step.back() if each.move.cards), shown)
    return not step.seen and move.seat == step.move.seat and top.card in [each.card for each in shown.cards]


def _with_first(steps: Sequence[Step], move: Event) -> _Replayed | None:
    """They are latest first. The earliest makes this move instead."""
    replayed = _again(steps[-1], (steps[-1].previous, steps[-1].before), move)
    for step in steps[-2::-1]:
        replayed = replayed and _again(step, replayed, step.move)
    return replayed


def _lap(now: Hypothesis) -> int:
    return len(now.state.seated) + 2


def _as_others(
    now: Hypothesis, steps: Sequence[Step], place: int, others: Sequence[tuple[float, Card]]
) -> Iterator[Hypothesis]:
    """The likeliest card of each suit stands for the rest, as the next moves will tell little more."""
    first, chances = steps[-1], dict[Suit | None, float]()
    found: dict[Suit | None, tuple[Card, _Replayed]] = {}
    for cost, card in others:
        if replayed := _with_first(steps, first.move.with_card(card, place)):
            found.setdefault(card.suit, (card, replayed))
            chances[card.suit] = chances.get(card.suit, 0.0) + math.exp(-cost)
    for suit, (card, (last, position)) in found.items():
        misread = (*now.misread, (first.key[0], card))
        yield now._replace(last=last, position=position, misread=misread).paying(-math.log(chances[suit]))


def _as_any_other(now: Hypothesis, steps: Sequence[Step], place: int) -> Iterator[Hypothesis]:
    """A reading can be wrong in both rank and suit, and that must convict nobody either."""
    for card in dict.fromkeys(now.state.pack):
        yield from _as_others(now, steps, place, [(costs.MISREAD_AS, card)])


def _could_be_cleared(
    now: Hypothesis, steps: Sequence[Step], place: int
) -> tuple[Hypothesis, Sequence[Step]] | None:
    """A trick's last card is often all that told a pick-up from a clear, so that may have to change too."""
    if _could_clear(steps, place):
        return now, steps
    if len(steps) > 2 and (sweep := steps[-2]).seen and sweep.before.sweeps(sweep.move.verb):
        ways = {(way.verb, way.seat): way for way in sweep.clue.ways}
        taken = ways.get((sweep.move.verb, sweep.move.seat))
        other = next((way for way in ways.values() if way.verb != sweep.move.verb), None)
        if taken and other and not sweep.clue.told:
            changed = [*steps[:-2], replace(sweep, move=sweep.clue.move(other)), steps[-1]]
            if _could_clear(changed, place):
                return now.paying(max(other.cost - taken.cost, 0.0)), changed
    return None


def _could_clear(steps: Sequence[Step], place: int) -> bool:
    """If the latest move is amiss even with that card unread, no other card need be tried."""
    position = steps[-1].before
    for step in steps[:0:-1]:
        outcome = position.state.outcome(step.move.with_card(None, place) if step is steps[-1] else step.move)
        position = _after(step, position, outcome)
    outcome = position.state.outcome(
        steps[0].move.with_card(None, place) if len(steps) == 1 else steps[0].move
    )
    if outcome.anomalies or any(violation.proof.sure for violation in outcome.violations):
        return False
    return position.is_due(steps[0].move) or any(violation.proof.unsure for violation in outcome.violations)


def _again(step: Step, after: _Replayed, move: Event) -> _Replayed | None:
    """None if the step was clean, and no longer is."""
    last, position = after
    outcome = position.clean_outcome(move) if step.clean else position.state.outcome(move)
    if outcome is None:
        return None
    return replace(step, previous=last, move=move, before=position), _after(step, position, outcome)


def _after(step: Step, position: Position, outcome: Outcome) -> Position:
    violation = outcome.violation if step.enforced else None
    return Position(position.state.enforce(violation, outcome) if violation else outcome.state)


class HouseRule:
    """One that the table may be playing without having said so. Each step is replayed under it only once."""

    def __init__(self, rule: Options) -> None:
        self._rule = rule
        self._replayed: dict[Step, _Replayed | None] = {}

    def assumed_by(self, each: Hypothesis) -> Hypothesis | None:
        """None if it plays by the rule already, or could not have."""
        setup = each.state.setup
        if self._rule.items() <= setup.options.items():
            return None
        fresh = []
        for step in each.back():
            if step in self._replayed:
                replayed = self._replayed[step]
                break
            fresh.append(step)
        else:
            replayed = None, Position(replace(setup, options={**setup.options, **self._rule}).deal())
        for step in reversed(fresh):
            replayed = self._replayed[step] = replayed and _again(step, replayed, step.move)
        return replayed and each._replace(last=replayed[0], position=replayed[1]).paying(costs.HOUSE_RULE)
