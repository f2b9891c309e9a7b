"""Acts out the events of one round, on the table that its game is played on."""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

from companion.cards import DECK
from companion.rules.events import PENALTY_SLOT, SLOTS, Event, Slot, Target
from companion.sim.moves import dealing, mess
from companion.sim.moves.hand import Hand
from companion.sim.moves.pairs import PairTable
from companion.sim.moves.piles import Piles
from companion.sim.moves.script import Cue
from companion.sim.moves.stage import Stage
from companion.sim.moves.tricks import TrickTable
from companion.sim.setting import Mess

THINKING = 0.1, 0.6  # seconds before a move
NOTICING = 1.2, 2.0  # seconds before the table begins to put a foul right
RACE_SECONDS = 0.8  # cards whose scripted times are closer than this land just that far apart
_LAID_ON_DISCARDS = ("discard", "replace", "snap")


class Actors(Protocol):
    def deal(self, dealer: int, penalties: dict[int, int], *, seen: bool) -> None: ...

    def act(self, cues: deque[Cue]) -> None:
        """Act out the first cue, and perhaps the next few with it. Takes them off, and times them."""


def act_out(stage: Stage, actors: Actors, cues: Sequence[Cue]) -> None:
    waiting = deque(cues)
    while waiting:
        mess.meanwhile(stage)
        actors.act(waiting)
    for before, cue in pairwise(cues):
        cue.time = cue.time or before.time


class TrickActors:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._table = TrickTable(stage)

    def deal(self, dealer: int, penalties: dict[int, int], *, seen: bool) -> None:
        self._table.new_round()
        if seen:
            dealing.deal_hands(self._stage, dealer, len(DECK))

    def act(self, cues: deque[Cue]) -> None:
        stage, table, cue = self._stage, self._table, cues.popleft()
        if cue.verb == "play":
            self._play(cue, cues)
        elif cue.verb == "expose":
            cue.time = table.drop(cue.seat, cue.cards[0])
        elif cue.verb == "collect":
            cue.time = table.collect(cue.seat)
        elif cue.verb == "clear":
            may_lie = not cue.undone and cues and cues[0].leads
            if not (may_lie and stage.sometimes(Mess.EARLY_LEADS, 0.2)):
                cue.time = table.clear(stage.random.choice(stage.seats))

    def _play(self, cue: Cue, later: deque[Cue]) -> None:
        stage, table = self._stage, self._table
        left_lying = table.set_aside(cue.seat) if cue.leads else []
        own = (other.cards[0] for other in later if other.verb == "play" and other.seat == cue.seat)
        if not stage.sometimes(Mess.HASTE, 0.4):
            stage.wait(*THINKING)
        cue.time = table.play(cue.seat, cue.cards[0], instead=next(own, None))
        if left_lying:
            table.clear(stage.random.choice([seat for seat in stage.seats if seat != cue.seat]), left_lying)
        if cue.undone:
            stage.wait(*NOTICING)
            table.take_back(cue.seat, cue.cards[0])


class PairActors:
    def __init__(self, stage: Stage, dealt: int, *, draws_scripted: bool) -> None:
        self._stage, self._dealt, self._draws_scripted = stage, dealt, draws_scripted
        self._table = PairTable(stage)
        self._opening = 0  # how many more pairs may come straight from the deal

    def deal(self, dealer: int, penalties: dict[int, int], *, seen: bool) -> None:
        self._table.new_round()
        self._opening = self._dealt // 3
        if seen:
            dealing.deal_hands(self._stage, dealer, self._dealt)

    def act(self, cues: deque[Cue]) -> None:
        stage, table, cue = self._stage, self._table, cues.popleft()
        if cue.verb == "draw":
            self._opening = 0
            cue.time = table.draw(cue.seat, cue.event.targets[0].seat)
        elif cue.verb == "show":
            stage.wait(*NOTICING)
            cue.time = table.show(cue.seat, cue.cards[0])
        elif cue.verb == "pair":
            self._opening -= 1
            if self._opening < 0 and stage.sometimes(Mess.GLIMPSES, 0.4) and not self._draws_scripted:
                table.draw(cue.seat, (cue.seat + 1) % len(stage.seats))
            eager = self._opening > 0 and not cue.undone and stage.sometimes(Mess.HASTE, 0.7)
            if not eager:
                stage.wait(*THINKING)
            cue.time = table.pair(cue.seat, cue.cards[0], cue.cards[1], eager=eager)
            if cue.undone:
                stage.wait(*NOTICING)
                table.take_back(cue.seat)


class SlotActors:
    def __init__(self, stage: Stage, table: Piles) -> None:
        self._stage, self._table = stage, table
        self._dealer = 0
        self._begun = False

    def deal(self, dealer: int, penalties: dict[int, int], *, seen: bool) -> None:
        self._dealer, self._begun = dealer, False
        self._table.deal(dealer, seen=seen)
        self._table.penalise(penalties)

    def act(self, cues: deque[Cue]) -> None:
        stage = self._stage
        if self._begun and cues[0].verb in ("draw", "take") and stage.sometimes(Mess.FIDGETS, 0.25):
            self._table.slots.fidget()
        stage.wait(*THINKING)
        acted = [cues.popleft()]
        if acted[0].verb in _LAID_ON_DISCARDS:
            while cues and _joins(acted[-1], cues[0], {cue.event.seat for cue in acted}):
                acted.append(cues.popleft())
            self._lay([cue for cue in acted if cue.verb in _LAID_ON_DISCARDS])
        else:
            acted[0].time = self._move(acted[0])
        if any(cue.undone for cue in acted):
            stage.wait(*NOTICING)
        for cue in reversed(acted):
            if cue.undone:
                self._undo(cue)
        self._table.penalise(acted[-1].penalties)

    def _lay(self, cues: list[Cue]) -> None:
        table = self._table
        hands = [self._ready(cues[0], None)]
        hands += [self._ready(cue, hands[0].time + 0.6) for cue in cues[1:]]
        gaps = [_gap(a.event, b.event) for a, b in pairwise(cues)]
        times = table.race(hands, gaps) if gaps else [table.lay(hands[0])]
        for cue, time in zip(cues, times, strict=True):
            cue.time = time

    def _ready(self, cue: Cue, by: float | None) -> Hand:
        table, card = self._table, cue.cards[0]
        if cue.verb == "discard":
            return table.ready_discard(cue.seat, card)
        slot = self._slot(cue.seat, cue.event.slot)
        if cue.verb == "replace":
            return table.ready_replace(cue.seat, slot, card)
        return table.ready_snap(cue.seat, slot, card, by)

    def _move(self, cue: Cue) -> float:
        stage, table, targets = self._stage, self._table, cue.event.targets
        if cue.verb in ("draw", "take") and not self._begun:
            self._begun = True
            stage.settle()
        match cue.verb:
            case "up":
                return table.turn_up(self._dealer, cue.cards[0])
            case "draw":
                return table.draw(cue.seat)
            case "take":
                return table.take(cue.seat)
            case "peek":
                return table.slots.peek(cue.seat, *self._where(targets[0]), eager=not self._begun)
            case "expose":
                return table.slots.expose(cue.seat, self._slot(cue.seat, cue.event.slot), cue.cards[0])
            case "swap":
                return table.slots.swap(cue.seat, self._where(targets[0]), self._where(targets[1]))
            case "trade":
                return table.slots.trade(cue.seat, targets[0].seat)
            case "reshuffle":
                return table.reshuffle(self._dealer)
            case "show":
                return table.slots.show(cue.seat, cue.cards)
            case "call":
                stage.settle()
                stage.now += 2 * NOTICING[0]
                return stage.now - NOTICING[0]
        return 0

    def _undo(self, cue: Cue) -> None:
        if cue.verb == "snap":
            self._table.send_back(cue.cards[0])
        elif cue.verb == "discard":
            self._table.take(cue.seat)
        elif cue.verb in ("draw", "take"):
            self._table.put_back(cue.seat, on_deck=cue.verb == "draw")
        elif cue.verb in ("swap", "trade"):
            self._move(cue)

    def _where(self, target: Target) -> tuple[int, int]:
        return target.seat, self._slot(target.seat, target.slot)

    def _slot(self, seat: int, slot: Slot | None) -> int:
        if slot in SLOTS:
            return SLOTS.index(slot)
        return len(SLOTS) if slot == PENALTY_SLOT else self._table.slots.any_slot(seat)


def _gap(first: Event, second: Event) -> float:
    return RACE_SECONDS if first.time is None or second.time is None else second.time - first.time


def _joins(last: Cue, cue: Cue, seats: set[int | None]) -> bool:
    """Whether a card lands before the table can react to the last: in a race, or trusting a wrong snap."""
    if cue.verb not in _LAID_ON_DISCARDS or last.verb not in _LAID_ON_DISCARDS or cue.seat in seats:
        return False
    return _gap(last.event, cue.event) < RACE_SECONDS or (last.undone and cue.undone)
