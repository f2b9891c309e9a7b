"""Writes what a reader reports into the book, and looks twice at whatever a foul rests on."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

from companion.frames import Reading
from companion.gestures import Gesture
from companion.readers.layouts import reader_for
from companion.readers.reports import (
    Dealt,
    Evidence,
    Lost,
    PlayedOn,
    PutRight,
    Report,
    Revised,
    Seen,
    Withdrawn,
)
from companion.readers.seating import Seating
from companion.rules.events import Event
from companion.rules.match import Match
from companion.umpire.book import Book
from companion.umpire.journal import Line, Mark

ReadAgain: TypeAlias = Callable[[bytes], Reading | None]


class Follower:
    """Each method says whether it wrote anything. Times are the match's."""

    def __init__(
        self,
        book: Book,
        seating: Seating,
        read_again: ReadAgain | None,
        rematch: Callable[[int | None], Book | None],
    ) -> None:
        self._book, self._read_again, self._rematch = book, read_again, rematch
        self._reader = reader_for(book.header.game.layout, seating)
        self._checked: set[int] = set()  # versions of this round's lines

    def see(self, gesture: Gesture) -> bool:
        return self._write_all(self._reader.read(gesture, self._match))

    def tick(self, time: float) -> bool:
        return self._write_all(self._reader.tick(time, self._match))

    def finish(self) -> bool:
        return self._write_all(self._reader.finish(self._match))

    def _match(self) -> Match:
        return self._book.sheet.match

    def _write_all(self, reports: Iterator[Report]) -> bool:
        wrote = False
        for report in reports:
            wrote = True
            if isinstance(report, Dealt) and (book := self._rematch(report.dealer)):
                self._book = book
            with self._book.writing():
                self._write(report)
                self._check_proofs()
        return wrote

    def _write(self, report: Report) -> None:
        sheet = self._book.sheet
        match report:
            case Seen(event, evidence, before):
                pictures, runner_up = _pictures(evidence), next(iter(evidence.runners_up), None)
                sheet.add(event, before=before, by_camera=True, runner_up=runner_up, pictures=pictures)
            case Revised(at, event, evidence) if self._is_the_cameras(at):
                evidence = evidence or Evidence()
                pictures, runner_up = _pictures(evidence), next(iter(evidence.runners_up), None)
                sheet.amend(at, event, by_camera=True, runner_up=runner_up, pictures=pictures)
            case Withdrawn(at) if self._is_the_cameras(at):
                sheet.remove(at, by_camera=True)
            case Lost(time):
                self._book.lose_track(time)
            case PutRight(foul):
                sheet.mark(foul.at, foul.seat, Mark.PUT_RIGHT, by_camera=True)
            case PlayedOn(foul):
                sheet.mark(foul.at, foul.seat, Mark.PLAYED_ON, by_camera=True)
            case Dealt(time, dealer) if sheet.moves:
                self._book.next_round(Event("round", dealer, time=time), by_camera=True)
                self._checked.clear()
            case Dealt(_, int(dealer)) if dealer != sheet.match.round.setup.dealer:
                self._book.name_dealer(dealer, by_camera=True)

    def _is_the_cameras(self, event_id: int) -> bool:
        """What a person has corrected or confirmed is not the camera's to change."""
        line = self._book.sheet.journal.find(event_id)
        return line is not None and line.by_camera

    def _check_proofs(self) -> None:
        """A card that does not read the same again becomes unsure, and its foul only a question."""
        sheet = self._book.sheet
        for event_id in {at for foul in sheet.match.fouls for at in foul.rests_on}:
            line = sheet.journal.find(event_id)
            if line and line.by_camera and line.version not in self._checked:
                self._checked.add(line.version)
                if (event := self._as_read_again(line)) != line.event:
                    sheet.amend(line.id, event, by_camera=True)

    def _as_read_again(self, line: Line) -> Event:
        cards, pictures = list(line.event.cards), self._book.sheet.pictures(line)
        if self._read_again is None or len(pictures) < len(cards):
            return line.event
        for place, reading in enumerate(cards):
            if reading.certain:
                again = self._read_again(pictures[place])
                cards[place] = replace(
                    reading, sure=bool(again and again.sure and again.card == reading.card)
                )
        return replace(line.event, cards=tuple(cards))


def _pictures(evidence: Evidence) -> list[bytes]:
    """A picture's place says which card it shows, so none may follow a gap."""
    pictures = [*evidence.pictures, *evidence.replay]
    return [jpeg for jpeg in pictures[: pictures.index(None) if None in pictures else None] if jpeg]
