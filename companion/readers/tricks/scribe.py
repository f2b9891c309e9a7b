"""Keep the record in step with the story, and the story with what people have corrected."""

from collections.abc import Generator, Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from companion.readers.faces import evidence_of
from companion.readers.reader import Reader, Reports
from companion.readers.reports import Evidence, PlayedOn, PutRight, Report, Revised
from companion.readers.tricks.account import Line
from companion.readers.tricks.sightings import UNSEEN_DEAL_SECONDS, Gap, Landing, Lift, Sighting
from companion.readers.tricks.story import Story
from companion.rules.events import Event
from companion.rules.rulings import Foul

TABLE_FOULS = ("out-of-turn", "wrong-opener", "wrong-collector")  # the story has its own view of these
PLAYS_AFTER_A_REST = 8


@dataclass
class _Written:
    at: int
    line: Line
    foul: Foul | None  # as first ruled, since the rules withdraw one that a missed card would explain
    doubted: bool = False  # its seat is written as unsure, so that it proves no foul
    marked: bool = False  # the umpire has been told what the table did about its foul

    def is_wrongly_marked(self, line: Line) -> bool:
        return self.marked and self.line.role == "played on" and line.role in ("foul", "put right")


class Scribe:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.story = Story(reader.match.round.setup)
        self._written: dict[Hashable, _Written] = {}
        self._told: dict[int, Sighting] = {}  # by the id of a line that is not the camera's
        self._struck_out: set[Hashable] = set()
        self._record: dict[int, Event] = {}  # as it was left
        self._rulings: object = None

    @property
    def overtaken(self) -> bool:
        """Whether someone else has changed the record, or ruled on it."""
        return self._rulings != self._rulings_now() or self._record != dict(self._reader.match.events)

    def _rulings_now(self) -> object:
        round_ = self._reader.match.round
        return round_.setup.dealer, round_.result.finished, len(round_.notes.verdicts)

    def listen(self) -> None:
        """What a person has said becomes a sighting that no account may doubt."""
        match, story = self._reader.match, self.story
        record, time = dict(match.events), 0.0
        for at in self._record.keys() - record.keys():
            self._forget(at)
        for at, event in record.items():
            time = max(time, event.time or 0.0)
            if self._record.get(at) != event:
                self._hear(at, event, time)
        self._record = record
        for (at, _, refuses), verdict in match.round.notes.verdicts.items():
            source = self._source(at)
            if refuses and verdict == "dismiss" and isinstance(source, Landing) and not source.allowed:
                source.allowed = source.told = True
                story.rethink(source)
        if match.round.setup != story.setup:
            self.story = Story(match.round.setup, story.sightings)
            for written in self._written.values():
                written.doubted = False

    def _find(self, at: int) -> _Written | None:
        return next((written for written in self._written.values() if written.at == at), None)

    def _source(self, at: int) -> Sighting | None:
        written = self._find(at)
        return written.line.source if written else self._told.get(at)

    def _forget(self, at: int) -> None:
        if source := self._source(at):
            self.story.remove(source)
        if written := self._find(at):
            del self._written[written.line.key]
            self._struck_out.add(written.line.key)
        self._told.pop(at, None)

    def _hear(self, at: int, event: Event, time: float) -> None:
        written, source, was = self._find(at), self._source(at), self._record.get(at)
        if written and was and event == replace(was, seat_sure=False):
            written.doubted = True
            return
        if written and isinstance(source, Landing) and was and was.certain and event.confirmed() == was:
            source.reading = event.cards[0]  # it did not read the same a second time
            self.story.rethink(source)
            return
        self._forget(at)
        if told := self._as_told(at, event, source, time):
            self._told[at] = told
            self.story.add(told)

    def _as_told(self, at: int, event: Event, source: Sighting | None, time: float) -> Sighting | None:
        seats = () if event.seat is None else (event.seat,)
        if not {*seats} <= {*self.story.setup.seated}:
            return None
        if event.verb == "play" and isinstance(source, Landing) and source.face:
            return replace(source, reading=event.cards[0], seats=seats, told=True)
        if event.verb == "play" and not self._reader.foul_at(at):
            return Landing(time - 1e-3, event.cards[0], seats, told=True, allowed=True)
        if event.verb in ("clear", "collect"):
            return Lift(source.time if source else time - 1e-3, seats, told=event)
        return Gap(time) if event.verb == "lost-track" else None

    def write(self, lines: list[Line]) -> Reports:
        """Make the record say these lines."""
        lines = [line for line in lines if line.key not in self._struck_out]
        yield from self._withdraw_all_but(lines)
        ids: dict[Hashable, int] = {sighting: at for at, sighting in self._told.items()}
        ids |= {key: written.at for key, written in self._written.items()}
        ats = [ids.get(line.key) for line in lines]
        for index, line in enumerate(lines):
            followed = index + 1 < len(lines)
            if line.role == "legal" and line.verb == "play" and followed and not line.seat_sure:
                line = line._replace(seat_sure=True)  # the table went on from it
            if line.key in self._written:
                yield from self._revise(self._written[line.key], line)
            elif ats[index] is None:
                before = next((at for at in ats[index:] if at is not None), None) or self._gap_after(line)
                if before is None and not (yield from self._may_append(lines, index)):
                    break
                yield from self._add(line, before)
            if line.role in ("put right", "played on") and (followed or line.verb == "play"):
                yield from self._mark(line, ats[index])
        yield from self._doubt_what_the_story_allows()
        self._record, self._rulings = dict(self._reader.match.events), self._rulings_now()

    def _gap_after(self, line: Line) -> int | None:
        gaps = (at for at, told in self._told.items() if isinstance(told, Gap) and told.time > line.time)
        return min(gaps, default=None)

    def _withdraw_all_but(self, lines: list[Line]) -> Reports:
        """A mark cannot be taken off a line, nor a line moved, so those are written afresh."""
        places = {at: place for place, (at, _) in enumerate(self._reader.match.events)}
        kept, latest = set(), -1
        for line in lines:
            written = self._written.get(line.key)
            if written and places[written.at] > latest and not written.is_wrongly_marked(line):
                kept.add(line.key)
                latest = places[written.at]
        for key in [key for key in reversed(self._written) if key not in kept]:
            yield from self._reader.withdraw(self._written.pop(key).at)

    def _may_append(self, lines: list[Line], index: int) -> Generator[Report, None, bool]:
        """After the end, only the deciding trick's fate is written, unless the table plays on from a foul."""
        reader = self._reader
        if not reader.match.result.finished:
            return True
        foul = next((foul for foul in reader.standing_fouls if foul.kind == "false-strike"), None)
        if foul is None:
            return lines[index].verb != "play" and reader.match.events[-1][1].verb == "play"
        if _play_goes_on(lines[max(index - 1, 0) :]):
            yield PlayedOn(foul)
        return not reader.match.result.finished

    def _add(self, line: Line, before: int | None) -> Reports:
        at = yield from self._reader.say(_event(line), _evidence(line), before)
        if at is None:  # the umpire would not have it
            self._struck_out.add(line.key)
            if line.source:
                self.story.remove(line.source)
        else:
            self._written[line.key] = _Written(at, line, self._reader.foul_at(at))

    def _revise(self, written: _Written, line: Line) -> Reports:
        was = written.line
        if line.role != was.role:
            written.marked = False
        undoubted = written.doubted and line.role != was.role and line.role != "played on"
        written.line, written.doubted = line, written.doubted and not undoubted
        if line != was and (now := self._reader.event_at(written.at)):
            event = replace(_event(line, doubted=written.doubted), time=now.time)
            if event != now:
                yield Revised(written.at, event, _evidence(line) if event.cards != now.cards else None)

    def _mark(self, line: Line, told_at: int | None) -> Reports:
        written = self._written.get(line.key)
        if written and written.marked:
            return
        foul = self._reader.foul_at(written.at if written else told_at)
        if written and line.role == "played on":
            foul = foul or written.foul
        if foul and foul.kind in TABLE_FOULS:
            yield PutRight(foul) if line.role == "put right" else PlayedOn(foul)
            if written:
                written.marked = True

    def _doubt_what_the_story_allows(self) -> Reports:
        """Where the rules see a foul and the story does not, one of them has miscounted."""
        while objected := next(self._objected_to(), None):
            objected.doubted = True
            if objected.line.seat is None:
                self._struck_out.add(objected.line.key)
                yield from self._reader.withdraw(self._written.pop(objected.line.key).at)
            else:
                yield Revised(objected.at, _event(objected.line, doubted=True))

    def _objected_to(self) -> Iterator[_Written]:
        for foul in self._reader.standing_fouls:
            written = self._find(foul.at) if foul.kind in TABLE_FOULS else None
            if written and written.line.role in ("legal", "missed") and not written.doubted:
                yield written


def _play_goes_on(lines: list[Line]) -> bool:
    """Whether the table ignored the foul in the first of these lines.

    Cards can land before a ruling is noticed, so it takes a fresh trick. After a rest it may be a new deal's.
    """
    plays = [line for line in lines[1:] if line.verb == "play" and line.role == "legal"]
    ends = [line for line in lines if line.verb != "play" and line.source]
    rested = any(after.time - before.time > UNSEEN_DEAL_SECONDS for before, after in pairwise(lines))
    enough = len(plays) >= (PLAYS_AFTER_A_REST if rested else 2)
    return enough and bool(ends) and plays[-1].time > ends[0].time


def _event(line: Line, *, doubted: bool = False) -> Event:
    cards = (line.reading,) if line.reading else ()
    sure = line.seat is None or (line.seat_sure and not doubted)
    return Event(line.verb, line.seat, cards, seat_sure=sure, time=line.time)


def _evidence(line: Line) -> Evidence:
    landing = line.source
    if not (isinstance(landing, Landing) and landing.face):
        return Evidence()
    return evidence_of(landing.face, other_seat=next((s for s in landing.seats if s != line.seat), None))
