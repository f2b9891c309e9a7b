"""Amend one round's journal to the decoder's best account, and tell the decoder what people have written."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

from companion.cards import Card
from companion.inference.clues import Clue, Face
from companion.inference.decoder import Account
from companion.inference.faces import BEARING_S
from companion.inference.hypotheses import Charge, Sequel, Step, StepKey
from companion.rules.events import UNREAD, UNSEEN_SLOT, Event, Reading
from companion.rules.game import Game, Transfer
from companion.rules.rulings import Foul
from companion.umpire.journal import LoggedEvent, Mark
from companion.umpire.policy import SETTLING_S, Response, respond
from companion.umpire.questions import LAPS_REMEMBERED
from companion.umpire.round_log import RoundLog

ReadAgain: TypeAlias = Callable[[bytes, Card], bool]  # whether a picture surely shows the card

SURE_SHARE = 0.9  # of the beam
PRESSING_S = 1.0  # by which the time of a person's line may be out
_ORDER_S = 1e-4
_JUDGED = {Mark.UPHELD, Mark.DISMISSED, Mark.ANSWERED}  # to refuse a house rule vouches for no move
_MARKS = {Sequel.PUT_RIGHT: Mark.PUT_RIGHT, Sequel.PLAYED_ON: Mark.PLAYED_ON}
_REMINDED = {
    (Sequel.WAITING, Response.REMIND),
    (Sequel.WAITING, Response.ASK),
    (Sequel.PUT_RIGHT, Response.REMIND),
}
# A blind draw has a button, and nothing says whose a missed pair was.
_NEVER_ASSUMED = Transfer("their-hand", "hand"), Transfer("hand", "spread", face_up=True, cards=2)


class Line(NamedTuple):
    """What the journal should hold for one step."""

    step: Step
    event: Event
    may_accuse: frozenset[tuple[int, str]] = frozenset()  # the fouls in it that may stand, by seat and kind
    marks: frozenset[tuple[int, Mark]] = frozenset()
    waits: bool = False  # it is not to be added yet, nor any after it


@dataclass
class _Written:
    id: int
    line: Line  # as it was wanted, whatever has been put in doubt since


class Reconciler:
    """It changes only the lines that it wrote, and none that a person has touched."""

    def __init__(self, game: Game, read_again: ReadAgain | None) -> None:
        self._game, self._read_again = game, read_again
        self._written: dict[StepKey, _Written] = {}
        self._theirs: dict[StepKey, LoggedEvent | None] = {}  # those of them that were corrected or removed
        self._told: dict[int, Clue] = {}  # by line
        self._plain: dict[Step, Line] = {}
        self._looked_again: set[int] = set()  # versions of lines
        self._weakened: set[int] = set()  # lines whose seat was put in doubt, so that they prove nothing
        self.due = math.inf  # when a foul that is waiting will have settled

    # From the journal to the decoder

    def hear(self, deal: RoundLog) -> None:
        """Note what others have written."""
        lines = {line.id: line for line in deal.journal.lines}
        judged = {at for (at, _), marks in deal.journal.marks.items() if marks & _JUDGED}
        self._theirs = {
            key: line
            for key, written in self._written.items()
            if (line := lines.get(written.id)) is None or not line.by_camera or line.id in judged
        }
        ours = {written.id: written for key, written in self._written.items()}
        moves = [
            line for line in lines.values() if line.event.verb in (*self._game.moves, "foul", "lost-track")
        ]
        earliest, told = -math.inf, {}
        for place, line in enumerate(moves):
            written = ours.get(line.id)
            if written and (written.line.step.seen or written.line.step.key not in self._theirs):
                earliest = written.line.step.clue.time
                if written.line.step.key not in self._theirs:
                    continue
                clue = written.line.step.clue
            elif line.id in self._told:
                clue = self._told[line.id]
            else:
                later = (ours[each.id].line.step.clue.time for each in moves[place + 1 :] if each.id in ours)
                latest = next(later, math.inf) - _ORDER_S * (len(moves) - place)
                time = min(max(line.event.time or 0.0, earliest + _ORDER_S), latest)
                clue = Clue(-line.id, time, slack=PRESSING_S)
            allowed = any(at == line.id and Mark.DISMISSED in m for (at, _), m in deal.journal.marks.items())
            heard, known = replace(clue, told=line.event, allowed=allowed), self._told.get(line.id)
            told[line.id], earliest = known if known == heard else heard, clue.time
        self._told = told

    def with_told(self, clues: Sequence[Clue]) -> list[Clue]:
        gone = {key for key, number in self._theirs if number == 0}
        merged = [*(clue for clue in clues if clue.key not in gone), *self._told.values()]
        return sorted(merged, key=lambda clue: clue.time) if self._told else merged

    # From the decoder to the journal

    def lines(self, account: Account, now: float) -> list[Line]:
        charges: dict[StepKey, list[tuple[Charge, Response]]] = {}
        shaky: set[int] = set()
        vague = {step.key for step in account.steps if _told_from_backs(step)} if account.charges else ()
        self.due = math.inf
        for charge, odds in account.charges:
            of_turn, told = self._game.foul_kind(charge.kind).reminder, self._was_told(charge)
            at_once = of_turn and not (charge.key in vague and _may_be_a_penalty(charge, account))
            response = respond(charge, odds, now, vague=charge.key in vague, told=told, of_turn=at_once)
            charges.setdefault(charge.key, []).append((charge, response))
            if response in (Response.WAIT, Response.REMIND):
                self.due = min(self.due, charge.since + SETTLING_S)
            elif response is Response.ASK and charge.sequel is not Sequel.PUT_RIGHT:
                shaky |= set() if of_turn else odds.shaky
        lines, plain = [], {}
        for place, step in enumerate(account.steps, 1):
            if (line := self._plain.get(step)) is None:
                line = Line(step, step.clue.told if step.seen and step.clue.told else _event_of(step))
            plain[step] = line
            if not step.seen and step.before.transfer(step.move.verb) in _NEVER_ASSUMED:
                continue
            if account.other_seats.get(step.key, 0.0) > 1 - SURE_SHARE:
                line = line._replace(event=_with_seat_in_doubt(line.event))
            if step.seen and step.key[0] in shaky:
                cards = tuple(Reading(each.card, sure=each.card is None) for each in line.event.cards)
                line = line._replace(event=replace(line.event, cards=cards))
            if step.key not in charges:
                lines.append(line)
            elif charged := self._charged(
                line, charges[step.key], age=len(account.steps) - place, live=now < math.inf
            ):
                lines.append(charged)
        self._plain = plain
        return lines

    def _was_told(self, charge: Charge) -> bool:
        written = self._written.get(charge.key)
        stands = written is not None and (charge.seat, charge.kind) in written.line.may_accuse
        return stands and not self._game.foul_kind(charge.kind).reminder

    def _charged(
        self, line: Line, charges: list[tuple[Charge, Response]], *, age: int, live: bool
    ) -> Line | None:
        """A foul that is not announced is written so that it proves nothing, or if it went back, left out.

        Its `age` is in moves.
        """
        step = line.step
        told = [c for c, response in charges if response is Response.ANNOUNCE or step.clue.told]
        marks = frozenset((c.seat, _MARKS[c.sequel]) for c in told if c.sequel in _MARKS)
        if told:
            event = line.event if step.clue.told else replace(line.event, seat_sure=True)
            proved = frozenset((c.seat, c.kind) for c in told)
            return line._replace(event=event, may_accuse=proved, marks=marks)
        charge, response = charges[0]
        kind = self._game.foul_kind(charge.kind)
        open_ = (charge.sequel, response) in _REMINDED
        if kind.reminder and live and not age and open_:  # the table is only reminded whose turn it is
            return line._replace(may_accuse=frozenset([(charge.seat, charge.kind)]))
        # A whole trick is handed over out of sight, so that is asked about until the question lapses.
        asked = age < LAPS_REMEMBERED * len(step.before.state.seated)
        moved = (self._game.moves[step.move.verb].transfers[0].cards is None and asked) or step.clue.vague
        undone = step.enforced and kind.refuses_move and not moved
        if undone and (
            kind.reminder or charge.sequel is not Sequel.WAITING or response is Response.KEEP_QUIET
        ):
            return None
        if step.clue.vague and response is Response.KEEP_QUIET:
            return None
        return line._replace(waits=response in (Response.WAIT, Response.REMIND))

    def is_up_to_date(self, lines: Sequence[Line]) -> bool:
        wanted = [line for line in self._writable(lines) if not self._is_theirs(line)]
        written = [key for key in self._written if key not in self._theirs]
        return (
            written == [line.step.key for line in wanted]
            and all(_same(self._written[line.step.key].line, line) for line in wanted)
            and not any(line.marks for line in lines if self._is_theirs(line))
        )

    def _is_theirs(self, line: Line) -> bool:
        return line.step.key in self._theirs or (line.step.seen and line.step.clue.told is not None)

    def _writable(self, lines: Sequence[Line]) -> Iterator[Line]:
        held = False
        for line in lines:
            held = held or (line.waits and line.step.key not in self._written)
            if not held or line.step.key in self._written or self._is_theirs(line):
                yield line

    def write(self, deal: RoundLog, lines: Sequence[Line]) -> None:
        lines = list(self._writable(lines))
        ids = {clue.key: at for at, clue in self._told.items()}
        places = [ids.get(line.step.key[0]) if line.step.seen else None for line in lines]
        writes = deal.writes
        self._remove_misplaced(deal, lines, places)
        rewritten = deal.writes != writes
        for index, line in enumerate(lines):
            if not self._is_theirs(line) and (written := self._written.get(line.step.key)):
                places[index] = written.id
        for index, line in enumerate(lines):
            key, at = line.step.key, places[index]
            if at is None and not self._is_theirs(line):
                before = next(filter(None, places[index + 1 :]), None)
                places[index] = deal.add(line.event, before=before, by_camera=True, **_evidence(line.step))
                self._written[key] = _Written(places[index] or 0, line)
            elif at and not self._is_theirs(line) and not _same(was := self._written[key].line, line):
                fresh = _evidence(line.step) if line.step.clue.faces != was.step.clue.faces else {}
                if (standing := deal.journal.find(at)) and (fresh or standing.event != line.event):
                    deal.amend(at, line.event, by_camera=True, **fresh)
                self._written[key].line, rewritten = line, True
            for seat, mark in line.marks if places[index] else ():
                deal.mark(places[index] or 0, seat, mark, by_camera=True)
        if rewritten:
            self._trust_again(deal)
        order = {line.step.key: index for index, line in enumerate(lines)}
        self._written = dict(sorted(self._written.items(), key=lambda item: order.get(item[0], -1)))

    def _trust_again(self, deal: RoundLog) -> None:
        """What was put in doubt may no longer prove anything."""
        for key, written in self._written.items():
            line = deal.journal.find(written.id) if written.id in self._weakened else None
            if line and key not in self._theirs and line.event != written.line.event:
                deal.amend(line.id, written.line.event, by_camera=True)
        self._weakened.clear()

    def _remove_misplaced(self, deal: RoundLog, lines: Sequence[Line], told: Sequence[int | None]) -> None:
        """A line cannot be moved, nor a mark taken off it, so those are written afresh."""
        places = {line.id: place for place, line in enumerate(deal.journal.lines)}
        limits, limit = [], math.inf
        for at in reversed(told):
            limits.append(limit := places.get(at or 0, limit))
        kept, latest = set(self._theirs), -1
        for line, at, limit in zip(lines, told, reversed(limits), strict=True):
            written = self._written.get(line.step.key)
            if at in places:
                latest = places[at]
            elif written and latest < places.get(written.id, -1) < limit and written.line.marks <= line.marks:
                kept.add(line.step.key)
                latest = places[written.id]
        for key in [key for key in reversed(self._written) if key not in kept]:
            deal.remove(self._written.pop(key).id, by_camera=True)

    # The vetoes

    def veto(self, deal: RoundLog) -> Iterator[tuple[LoggedEvent, Event | None]]:
        """Lines to amend or remove, one at a time, until no foul stands that the camera is not sure of."""
        for line in deal.lines_of(at for foul in deal.match.fouls for at in foul.rests_on):
            # A picture can be read back only once the commit that holds it is over.
            if line.by_camera and line.version not in self._looked_again and deal.picture(line, 0):
                self._looked_again.add(line.version)
                if (event := self._as_read_again(deal, line)) != line.event:
                    yield line, event
        while change := next(filter(None, (self._weakening(deal, foul) for foul in deal.match.fouls)), None):
            self._weakened.add(change[0].id)
            yield change

    def _as_read_again(self, deal: RoundLog, line: LoggedEvent) -> Event:
        cards = list(line.event.cards)
        for place, reading in enumerate(cards):
            if self._read_again and reading.card and reading.sure and (picture := deal.picture(line, place)):
                cards[place] = replace(reading, sure=self._read_again(picture, reading.card))
        return replace(line.event, cards=tuple(cards))

    def _weakening(self, deal: RoundLog, foul: Foul) -> tuple[LoggedEvent, Event | None] | None:
        """The record's own referee may find a foul that the decoder does not hold, or not surely enough."""
        ours = {w.id: w.line for key, w in self._written.items() if key not in self._theirs}
        if (line := deal.journal.find(foul.at)) is None:
            return None
        if foul.at not in ours:
            # A call was put where it was legal, and the camera has since rewritten the moves around it.
            stranded = line.event.verb == "call" and line.version == line.id
            return (line, _with_seat_in_doubt(line.event)) if stranded and line.event.seat_sure else None
        if (foul.seat, foul.kind) in ours[foul.at].may_accuse:
            return None
        for each in (line, *reversed(deal.lines_of(foul.cites))):
            if each.id in ours and (event := _with_seat_in_doubt(each.event)) != each.event:
                return each, event
        return line, None


def _same(one: Line, other: Line) -> bool:
    return one is other or one[1:4] == other[1:4]


def _may_be_a_penalty(charge: Charge, account: Account) -> bool:
    """Whether its player has just made another foul, and may be drawing a card for that."""
    others = (other for other, _ in account.charges if other.seat == charge.seat and other is not charge)
    return any(charge.time - other.since < BEARING_S for other in others)


def _told_from_backs(step: Step) -> bool:
    """As a draw, a look or a swap is, whose cards a move was aimed at, and a snap from no slot in sight."""
    move, clue = step.move, step.clue
    blind_snap = move.slot == UNSEEN_SLOT and step.before.is_a_snap(move.verb)
    return bool(move.targets) or blind_snap or not (clue.faces or clue.lifts)


def _with_seat_in_doubt(event: Event) -> Event:
    return event if event.seat is None else replace(event, seat_sure=False)


def _event_of(step: Step) -> Event:
    move, faces = step.move, step.clue.faces if step.seen else ()
    unseen = move.cards[len(faces) :]
    deduced = [face.reading for face in step.clue.deduced[: len(unseen)]]
    cards = (*map(_reading_of, faces, move.cards), *deduced, *unseen[len(deduced) :])
    event = replace(move, cards=cards, time=round(max(move.time or 0.0, 0.0), 3), at=0)
    return _with_seat_in_doubt(event) if step.seen and step.clue.vague else event


def _reading_of(face: Face, decoded: Reading) -> Reading:
    """A card that play has shown to be misread is unread, unless the recogniser had the other in mind too."""
    if decoded.card == face.card:
        return face.reading
    in_mind = decoded.card is not None and face.chance_of(decoded.card) > 1 - SURE_SHARE
    return Reading(decoded.card, sure=False) if in_mind else UNREAD


def _evidence(step: Step) -> dict[str, Any]:
    """A picture's place says which card it shows, so none may follow a gap."""
    faces = step.clue.faces if step.seen else ()
    pictures = [*(face.picture for face in faces), *(step.clue.replay if faces else ())]
    shown = pictures[: pictures.index(None)] if None in pictures else pictures
    return {"runner_up": faces[0].seen.runner_up if faces and faces[0].seen else None, "pictures": shown}
