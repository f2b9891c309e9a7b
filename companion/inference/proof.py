"""The fouls that no odds may prove, as a run of slips that the search does not try would explain them."""

import math
from collections.abc import Sequence
from itertools import takewhile

from companion.inference import costs
from companion.inference.clues import Clue
from companion.inference.explain import QUICKEST_S
from companion.inference.faces import BEARING_S
from companion.inference.hypotheses import Charge, Hypothesis, Sequel


def is_unprovable(each: Hypothesis, charge: Charge, clues: Sequence[Clue]) -> bool:
    """So far, and in this account of the round's clues."""
    kind = each.state.setup.game.foul_kind(charge.kind)
    if kind.refuses_move and charge.move.cards and charge.sequel is Sequel.PLAYED_ON:
        return True  # play that goes on over a card looks just as it would if that card had been fair
    used = {step.key[0] for step in each.back()}
    unused = [clue for clue in clues if clue.faces and clue.time < charge.time and clue.key not in used]
    if kind.hidden and _was_seen_again(charge, clues, unused):
        return True
    of_turn = kind.reminder or (kind.hidden and _rests_on_a_turn_foul(each, charge))
    feints = {key for clue in clues if len(clue.lifts) == 1 and clue.key not in used for key in clue.lifts}
    strange = [clue for clue in unused if clue.nothing >= costs.DOUBTFUL_FACE and clue.key not in feints]
    return (of_turn and not _was_set_straight(each, charge)) or _rests_on_a_guess(each, charge, strange)


def _rests_on_a_guess(each: Hypothesis, charge: Charge, strange: Sequence[Clue]) -> bool:
    """Where one card went unseen, or was seen and makes no sense, others may have gone unseen.

    A hand or a trick that was assumed to be picked up may never have been.
    """
    cited, lap = set(charge.cites), len(each.state.seated) * bool(charge.cites)
    since, hidden = math.inf, each.state.setup.game.foul_kind(charge.kind).hidden
    for step in each.back():
        cited.discard(step.key[0])
        lap -= not cited
        missed = lap >= 0 and (step.move.cards or step.move.verb == "lost-track")
        swept = step.key[0] in charge.cites and step.before.sweeps(step.move.verb)
        kept = swept and step.before.transfer(step.move.verb).target == "hand"
        whole_hand = step.move.targets and step.before.transfer(step.move.verb).cards is None
        taken = whole_hand and (charge.seat in step.move.seats or not hidden)
        if not step.seen and (missed or kept or taken):
            return True
        since = step.clue.time if lap >= 0 else since
    return any(since < clue.time for clue in strange)


def _was_seen_again(charge: Charge, clues: Sequence[Clue], unused: Sequence[Clue]) -> bool:
    """A card that is said to have stayed in a hand may have been played, however slight the sight of it."""
    cited = {clue.faces[0].card: clue.time for clue in clues if clue.key in charge.cites and clue.faces}
    seen = (clue for clue in unused if not clue.faint)
    return any(cited.get(clue.faces[0].card, math.inf) + BEARING_S < clue.time for clue in seen)


def _rests_on_a_turn_foul(each: Hypothesis, charge: Charge) -> bool:
    """Only an arm says whose a card out of turn is, and so what it shows of their hand."""
    cited = (step for step in each.back() if step.seen and step.key[0] in (charge.key[0], *charge.cites))
    return any(step.move.cards and not step.before.is_due(step.move) for step in cited)


def _was_set_straight(each: Hypothesis, charge: Charge) -> bool:
    """Missed moves would explain any turn foul, unless it goes back and the right player then moves."""
    later = [*takewhile(lambda step: step.key != charge.key, each.back())]
    follows = next((step for step in reversed(later) if step.move.seat != charge.seat), None)
    if follows is None or charge.sequel is not Sequel.PUT_RIGHT:
        return False
    return follows.seen and follows.clean and follows.clue.time > charge.since + QUICKEST_S
