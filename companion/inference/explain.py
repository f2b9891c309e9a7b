"""The ways in which a hypothesis can explain one clue. Of a game it knows only what its state answers."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from companion.inference import costs
from companion.inference.clues import Clue, Way
from companion.inference.hypotheses import (
    NO_TRANSFER,
    SNAP,
    Charge,
    Deferred,
    Hypothesis,
    Lead,
    Position,
    Sequel,
    Signature,
    Step,
    signature,
)
from companion.inference.replay import found_late, hidden_moves, least_misreading, misreadings
from companion.rules.events import Event
from companion.rules.game import Game, Transfer
from companion.rules.state import Outcome, Violation, put

CLEAR_SIGHT = 3.0  # a way that costs this much more than the cheapest is tried only where it is legal
MOST_SEARCHES = 3  # of the past, of each kind, at one clue
QUICKEST_S = 0.6  # from one move to another that waits for it

_UNDUE = {  # the cost of a showdown, or a last card, that comes too soon
    Transfer("slot", "slot", face_up=True, cards=None): costs.UNHEARD,
    Transfer("hand", "spread", face_up=True): costs.MISSED_PAIRS,
}
_PAIR = Transfer("hand", "spread", face_up=True, cards=2)
_WHOLE_HAND = Transfer("their-hand", "hand", cards=None)
_UNSEEN = 0  # no clue has this key
_NOTICING_S = 1.0  # a move that comes this soon after a foul was already on its way


class Explainer:
    """Costs are counted from the clue's cheapest explanation, so a clue that fits adds nothing."""

    def __init__(self, clue: Clue, game: Game) -> None:
        self._clue, self._game = clue, game
        # No explanation may cost less, or the search would stop before it had reached the rivals.
        least = min(clue.nothing, clue.late, costs.AFTER_THE_END, *(way.cost for way in clue.ways[:1]))
        self._least = 0.0 if clue.told or clue.lifts or clue.reverses else least
        self._unseen: dict[tuple[Position, Signature], Position | None] = {}
        self._searches = Counter[object]()

    def explain(self, each: Hypothesis, *, plainly: bool = False) -> Iterator[Lead]:
        """As a legal move or `plainly` no more: else also as a foul, put right, nothing, or after a slip."""
        clue, each = self._clue, each.paying(-self._least)
        if clue.told:
            move = replace(clue.told, at=clue.key)
            if each.state.ignores(move) or not {*move.seats} <= {*each.state.seated}:
                yield each
            else:
                yield from self._as_move(each, move, clearly=not plainly, plainly=plainly)
            return
        if clue.reverses:
            yield from self._reversing(each)
        if clue.lifts and clue.lifts.isdisjoint(each.lying):
            # Cards that were never played, or were gathered already, may go as they like.
            yield each.paying(clue.nothing * any(charge.key[0] in clue.lifts for charge in each.waiting))
        elif clue.vague:
            yield from self._vaguely(each)
        else:
            if not plainly:
                yield each.paying(self._cost_of_nothing(each))
            if _UNSEEN in each.lying and clue.late < math.inf:
                yield Deferred(each.cost + clue.late, partial(self._come_to_light, each.paying(clue.late)))
            yield from self._from_way(each, 0, plainly)

    # A legal move, a foul put right, or nothing at all

    def _from_way(self, each: Hypothesis, first: int, plainly: bool) -> Iterator[Lead]:
        if first < len(ways := self._clue.ways):
            yield Deferred(each.cost + ways[first].cost, partial(self._by_way, each, first, plainly))

    def _by_way(self, each: Hypothesis, index: int, plainly: bool) -> Iterator[Lead]:
        clue, way = self._clue, self._clue.ways[index]
        paid, move = each.paying(way.cost + self._left_behind(each, way.verb)), clue.move(way)
        if each.state.ignores(move):
            yield each.paying(costs.AFTER_THE_END * max(len(clue.faces), 1))
            yield from self._last_pick_up(paid, move)
        else:
            far_fetched = way.cost > clue.ways[0].cost + CLEAR_SIGHT
            clearly = not clue.faint and (not far_fetched or self._can_only_be_a_snap(each, way))
            yield from self._as_move(paid, move, clearly=clearly and not plainly, plainly=plainly)
            # No later play says whose a pair was, so beyond a doubt there is no use in trying other seats.
            if far_fetched and each.position.transfer(way.verb) == _PAIR and each.position.is_due(move):
                return
        yield from self._from_way(each, index + 1, plainly)

    def _can_only_be_a_snap(self, each: Hypothesis, way: Way) -> bool:
        """A face from someone who has drawn none came out of a slot, though none was seen to empty."""
        clue = self._clue
        if not (clue.faces and way.seat == clue.ways[0].seat and each.position.is_a_snap(way.verb)):
            return False
        others = (other for other in clue.ways if other.seat == way.seat and other.verb != way.verb)
        return not any(each.position.is_due(clue.move(other)) for other in others)

    def _as_move(self, each: Hypothesis, move: Event, *, clearly: bool, plainly: bool) -> Iterator[Lead]:
        if outcome := each.position.clean_outcome(move):
            yield self._cleanly(each, move, outcome)
            if not (each.lying or plainly) and move.cards and self._game.layout == "tricks":
                yield Deferred(each.cost + costs.TAKEN_HAND, partial(self._after_a_take, each, move))
        elif not plainly and move.verb in self._game.moves:
            yield Deferred(each.cost + costs.EARLY_LEAD, partial(self._after_unseen, each, move))
        if outcome is None and clearly:
            yield Deferred(each.cost + costs.RACED, partial(self._against_the_rules, each, move))
            yield Deferred(each.cost + costs.LOST, partial(self._after_losing_track, each, move))

    def _cleanly(self, each: Hypothesis, move: Event, outcome: Outcome) -> Hypothesis:
        """A state that knows little allows much, and must not win by that."""
        cost, position = 0.0, each.position
        if self._game.layout == "tricks" and move.cards and any(step.clean for step in each.back()):
            seats = {seat for verb, seat, _ in position.legal if verb == move.verb}
            cost = math.log(max(len(seats), 1))
        elif position.is_a_snap(move.verb):
            cost = costs.UNPROVEN * (not each.lying)
        return self._with_empty_hands(self._stepped(each.paying(cost), move, Position(outcome.state)))

    def _vaguely(self, each: Hypothesis) -> Iterator[Lead]:
        """Nothing later would tell a legal look or swap from fidgeting, so the likelier is settled now."""
        clue = self._clue
        moves = [(way.cost, clue.move(way)) for way in clue.ways if way.cost <= clue.nothing]
        moves = [(cost, move) for cost, move in moves if not each.state.ignores(move)]
        legal = ((cost, move, each.position.clean_outcome(move)) for cost, move in moves)
        likeliest = {move.verb: move for _, move in reversed(moves)}
        for cost, move, outcome in legal:
            if outcome:
                yield self._cleanly(each.paying(cost), move, outcome)
                return
            if move is likeliest[move.verb]:
                yield Deferred(
                    each.cost + cost + costs.UNPROVEN,
                    partial(self._against_the_rules, each.paying(cost), move),
                )
        yield each.paying(clue.nothing if moves else self._least)

    def _last_pick_up(self, each: Hypothesis, move: Event) -> Iterator[Hypothesis]:
        """The deciding trick is swept up after the round has ended."""
        gathered = each.lying and each.last and not each.last.enforced and each.position.sweeps(move.verb)
        if gathered and move.seat == each.state.view().collector:
            yield self._stepped(each, move, each.position, clean=False)

    def _cost_of_nothing(self, each: Hypothesis) -> float:
        last = each.last
        if not (last and last.clue.told and self._clue.faces):
            return self._clue.nothing
        entered = [reading.card for reading in last.move.cards] == [face.card for face in self._clue.faces]
        return self._least if entered else self._clue.nothing

    def _left_behind(self, each: Hypothesis, verb: str) -> float:
        lifts = self._clue.lifts
        if not lifts:
            return 0.0
        if each.position.transfer(verb).cards is None:
            return costs.LEFT_BEHIND * sum(key not in lifts and key != _UNSEEN for key in each.lying)
        return 0.0 if each.lying[-1] in lifts else costs.MISSED_LIFT

    def _reversing(self, each: Hypothesis) -> Iterator[Hypothesis]:
        clue, last = self._clue, each.last
        for charge in each.charges:
            undoes = not clue.vague or len(charge.move.targets) > 1  # a look cannot be put back
            if charge.key[0] in clue.reverses and charge.sequel is not Sequel.PLAYED_ON and undoes:
                mended = charge._replace(sequel=Sequel.PUT_RIGHT, since=clue.time)
                charges = tuple(mended if other is charge else other for other in each.charges)
                yield each._replace(charges=charges).paying(dict(clue.seats).get(charge.seat, 0.0))
        if last and last.seen and not last.clue.told and clue.lifts == {last.key[0]} == {*each.lying[-1:]}:
            charges = tuple(charge for charge in each.charges if charge.key != last.key)
            before = each._replace(position=last.before, last=last.previous, lying=each.lying[:-1])
            yield before._replace(charges=charges).paying(costs.RETRACTED)

    def _stepped(
        self, each: Hypothesis, move: Event, after: Position, *, seen: bool = True, clean: bool = True
    ) -> Hypothesis:
        clue, last, transfer, lying = self._clue, each.last, each.position.transfer(move.verb), each.lying
        number = 0 if seen else 1 + (last.key[1] if last and last.clue is clue else 0)
        if transfer.source == "pile":
            lying = lying[: -transfer.cards] if transfer.cards else ()
        elif transfer.target in ("pile", "spread"):
            lying = (*lying, clue.key if seen and clue.faces else _UNSEEN)
        cost, charges = each.cost, each.charges
        if charges and seen and transfer is not NO_TRANSFER:
            stale = [c for c in each.waiting if clue.time - c.since > _NOTICING_S and c.key[0] != clue.key]
            cost += costs.LEFT_LYING * len(stale)
            charges = tuple(c._replace(sequel=Sequel.PASSED) if c in stale else c for c in charges)
        step = Step(last, (clue.key, number), clue, move, each.position, clean)
        taken = (*each.taken, move.targets[0].seat) if transfer == _WHOLE_HAND else each.taken
        return Hypothesis(cost, after, step, lying, charges, each.dealt_at, each.misread, taken)

    def _with_empty_hands(self, each: Hypothesis) -> Hypothesis:
        """Showing no cards takes no movement."""
        assert each.last
        verb = each.last.move.verb
        transfer = each.position.transfer(verb)
        for move in [*each.position.legal.values()] if transfer.face_up and transfer.cards is None else ():
            if move.verb == verb and any(
                v.seat == move.seat and v.cards == 0 for v in each.state.view().seats
            ):
                each = self._stepped(each, self._timed(move), Position(each.state.apply(move)), seen=False)
        return each

    # A move after others that were not seen

    def _after_a_take(self, each: Hypothesis, move: Event) -> Iterator[Hypothesis]:
        """A whole hand changes hands in the air, and nothing is amiss until its owner's turn."""
        for take in each.position.legal.values():
            if each.position.transfer(take.verb) == _WHOLE_HAND:
                after = self._assuming(each.paying(costs.TAKEN_HAND), take)
                if after and (outcome := after.position.clean_outcome(move)):
                    yield self._cleanly(after, move, outcome)

    def _after_unseen(self, each: Hypothesis, move: Event) -> Iterator[Lead]:
        """Of moves that would leave the same on the table, the first stands for all.

        A snap or a pair may come from anyone, so whose it was is guessed only if the game can say.
        """
        likes: dict[object, Event] = {}
        for due in each.position.legal.values():
            kind, transfer = self._game.moves[due.verb], each.position.transfer(due.verb)
            if transfer.target in ("pile", "hand", "waste", "spread") and kind.transfers not in ((), (SNAP,)):
                seat = None if transfer.target == "spread" else due.seat
                likes.setdefault((seat, transfer.target, transfer.face_up or transfer.source), due)
        for gap in each.state.gaps(move):
            if gap.moves and self._game.moves[(due := gap.moves[0]).verb].transfers in ((SNAP,), (_PAIR,)):
                likes[due.seat] = due
        for due in likes.values():
            left = next((charge for charge in each.charges if self._is_left_for(charge, due, each)), None)
            paid = each if left else each.paying(self._cost_of_missing(each, due))
            yield Deferred(paid.cost, partial(self._after_missing, paid, left or due, move))

    def _after_missing(self, each: Hypothesis, missed: Event | Charge, move: Event) -> Iterator[Lead]:
        after = self._assuming(each, missed.move if isinstance(missed, Charge) else missed)
        if after is None or after.state.ignores(move):
            return
        if isinstance(missed, Charge):
            charges = tuple(c._replace(sequel=Sequel.PASSED) if c is missed else c for c in after.charges)
            after = after._replace(charges=charges, lying=(*after.lying[:-1], missed.key[0]))
        if self._clue.lifts and self._clue.lifts.isdisjoint(after.lying):
            return
        if outcome := after.position.clean_outcome(move):
            yield self._cleanly(after, move, outcome)
        elif after.position.is_due(move) and not (each.position.is_due(move) or self._clue.faint):
            yield Deferred(after.cost + costs.UNPROVEN, partial(self._against_the_rules, after, move))
        else:
            yield Deferred(after.cost + costs.EARLY_LEAD, partial(self._after_unseen, after, move))

    def _come_to_light(self, each: Hypothesis) -> Iterator[Hypothesis]:
        if (card := self._clue.faces[0].card) and (found := found_late(each, card)):
            place = len(each.lying) - 1 - each.lying[::-1].index(_UNSEEN)
            yield found._replace(lying=put(each.lying, place, self._clue.key))

    def _after_losing_track(self, each: Hypothesis, move: Event) -> Iterator[Hypothesis]:
        """When no few slips will do, it is better to say so than to make up fouls or leave out cards."""
        lost = self._timed(Event("lost-track"))
        after = self._stepped(each.paying(costs.LOST), lost, Position(each.state.apply(lost)), seen=False)
        # A hand that is shown amiss must be asked about, and not let off by forgetting what it should hold.
        showdown = each.position.transfer(move.verb) in _UNDUE
        if each.last and not showdown and (outcome := after.position.clean_outcome(move)):
            yield self._cleanly(after, move, outcome)

    def _assuming(self, each: Hypothesis, move: Event) -> Hypothesis | None:
        made, key = self._timed(move), (each.position, signature(move))
        if move.card or key not in self._unseen:
            outcome = each.state.outcome(made)
            foul = any(violation.proof.sure for violation in outcome.violations)
            after = None if foul else Position(outcome.state)
        else:
            after = self._unseen[key]
        if not move.card:
            self._unseen[key] = after
        return self._stepped(each, made, after, seen=False, clean=False) if after else None

    def _is_left_for(self, charge: Charge, move: Event, each: Hypothesis) -> bool:
        """A refused card that is left lying until its owner's turn is played then."""
        if charge.sequel not in (Sequel.WAITING, Sequel.PASSED) or signature(charge.move) != signature(move):
            return False
        recent = islice(each.back(), len(each.state.seated))
        own = next((step for step in recent if step.move.seat == move.seat or not step.move.cards), None)
        return bool(move.cards) and own is not None and own.key == charge.key and own.enforced

    def _cost_of_missing(self, each: Hypothesis, move: Event) -> float:
        """Misses come in runs. Each takes time, but a sweep is only put off, and a draw waits for no snap."""
        transfer = each.position.transfer(move.verb)
        if each.position.sweeps(move.verb):
            return costs.EARLY_LEAD
        run, since = [], -math.inf
        for step in each.back():
            meanwhile = transfer.source == "deck" and step.before.is_a_snap(step.move.verb)
            if step.seen and step.move.cards and not meanwhile:
                since = step.clue.time - step.clue.slack
                break
            run += [] if step.seen else [step.move]
        needed = QUICKEST_S * (len(run) + 2)
        hurry = costs.HURRIED * max(1 - (self._clue.time + self._clue.slack - since) / needed, 0.0)
        if transfer.face_up:
            first = costs.MISSED_AGAIN if any(each.cards for each in run) else costs.MISSED_FACE
            own = (s for s in islice(each.back(), 2 * len(each.state.seated)) if s.move.seat == move.seat)
            always = not next((step.seen for step in own if step.move.cards), True)
            return hurry + first + costs.MISSED_AGAIN * (len(move.cards) - 1) + costs.MISSED_ALWAYS * always
        if transfer == _WHOLE_HAND:
            return costs.TAKEN_HAND
        unknown_card = transfer.source != "pile" or each.lying[-1:] in ((), (_UNSEEN,))
        return hurry + (costs.MISSED_DRAW if unknown_card else costs.MISSED_FACE)

    def _timed(self, move: Event) -> Event:
        return replace(move, time=self._clue.time, at=self._clue.key)

    # An illegal move, or a card that was misread

    def _against_the_rules(self, each: Hypothesis, move: Event) -> Iterator[Lead]:
        clue, outcome, due = self._clue, each.state.outcome(move), each.position.is_due(move)
        after = Position(outcome.state)
        now, odd = self._stepped(each, move, after), outcome.anomalies and due and not outcome.violations
        if not (clue.vague or (odd and self._is_sure())):
            yield Deferred(now.cost + least_misreading(now), partial(self._search, misreadings, now, outcome))
        if odd and self._game.layout == "slots" and move.seat is not None:
            moved = now.paying(costs.MISSED_LIFT)
            yield Deferred(moved.cost, partial(self._search, hidden_moves, moved))
        each = each.paying(self._cost_of_anomalies(each, move, outcome))
        stands = self._with_empty_hands(self._stepped(each, move, after, clean=False))
        violation = None if clue.allowed else outcome.violation
        if clue.allowed or move.verb not in self._game.moves:
            yield self._enforcing(each, stands, violation, outcome) if violation else stands
        elif violation is None:
            sent_back = any(not anomaly.misread for anomaly in outcome.anomalies)
            yield stands.paying(
                0.0 if due or sent_back else _UNDUE.get(each.position.transfer(move.verb), costs.ACCIDENT)
            )
        else:
            yield from self._fouls(each, stands, outcome, due)

    def _fouls(
        self, each: Hypothesis, stands: Hypothesis, outcome: Outcome, due: bool
    ) -> Iterator[Hypothesis]:
        """The table puts it right, or plays on. A card that was never read may excuse it."""
        clue, violation = self._clue, outcome.violation
        move = next(step.move for step in stands.back() if step.seen)
        assert violation
        kind, cost = self._game.foul_kind(violation.kind), self._cost_of_foul(each, move)

        def charge(violation: Violation, sequel: Sequel) -> Charge:
            seat, cites = violation.seat, violation.proof.cites
            return Charge((clue.key, 0), seat, violation.kind, move, sequel, clue.time, cites)

        if violation.proof.sure or kind.refuses_move:
            goes_back = kind.refuses_move and each.position.transfer(move.verb).cards and clue.ways
            only_asked = clue.vague and not (clue.told or kind.refuses_move)  # so no penalty is due yet
            enforced = stands if only_asked else self._enforcing(each, stands, violation, outcome)
            made = charge(violation, Sequel.WAITING if goes_back and not clue.vague else Sequel.PASSED)
            yield enforced._replace(charges=(*enforced.charges, made)).paying(cost)
        if not violation.proof.sure and (due or violation.proof.unsure):
            yield stands.paying(costs.UNPROVEN)
            return
        # A whole table that follows a card out of turn is rarer than one that overlooks other fouls.
        followed = move.cards and each.lying and kind.reminder
        cost += costs.IGNORED * (1 + bool(followed))
        ignored = tuple(charge(each, Sequel.PLAYED_ON) for each in outcome.violations if each.proof.sure)
        yield stands._replace(charges=stands.charges + ignored).paying(cost)

    def _cost_of_foul(self, each: Hypothesis, move: Event) -> float:
        """A card that lost a race was aimed at the table as it had been a moment before."""
        last = each.last
        if not (last and last.seen and last.move.seat != move.seat and move.cards):
            return costs.FOUL
        lateness = (self._clue.time - last.clue.time) / QUICKEST_S
        cost = costs.RACED + max(lateness, 0.0) ** 2
        return cost if cost < costs.FOUL and last.before.clean_outcome(move) else costs.FOUL

    def _enforcing(
        self, each: Hypothesis, stands: Hypothesis, violation: Violation, outcome: Outcome
    ) -> Hypothesis:
        step = next(step for step in stands.back() if step.seen)
        refused = self._game.foul_kind(violation.kind).refuses_move
        return stands._replace(
            position=Position(each.state.enforce(violation, outcome)),
            last=replace(step, enforced=True),
            lying=each.lying if refused and not each.position.sweeps(step.move.verb) else stands.lying,
        )

    def _is_sure(self) -> bool:
        return all(face.doubt >= costs.MISREAD for face in self._clue.faces)

    def _cost_of_anomalies(self, each: Hypothesis, move: Event, outcome: Outcome) -> float:
        """A card that was only a guess at a misread one may well turn up."""
        if not outcome.anomalies or self._clue.told or any(card == move.card for _, card in each.misread):
            return 0.0
        if all(anomaly.kind != "impossible-card" for anomaly in outcome.anomalies):
            return costs.ODDITY
        return min([costs.MISREAD, *(face.doubt for face in self._clue.faces)])

    def _search(self, replay: Callable[..., Iterator[Hypothesis]], *given: object) -> Iterator[Hypothesis]:
        self._searches[replay] += 1
        if self._searches[replay] <= MOST_SEARCHES:
            yield from map(self._with_empty_hands, replay(*given))
