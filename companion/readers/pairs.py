"""Gulam Chor: cards are laid down two at a time, by anyone at any moment, until one is left."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

from companion.gestures import Gesture, Laid, Lying, Removed, Reread, Turned
from companion.readers.faces import Face, evidence_of
from companion.readers.glimpses import Glimpses
from companion.readers.reader import Reader, Reports
from companion.readers.reports import PlayedOn, PutRight
from companion.readers.seating import Seating
from companion.rules.events import UNREAD, Event, Reading
from companion.rules.gulam_chor.round import GulamChorRound, is_pair

MATE_SECONDS = 2.0  # how long a card waits for a better mate than one that does not match
TOGETHER_SECONDS = 3.0  # two cards laid further apart than this were not offered as a pair
TOGETHER_LENGTHS = 1.5
LONE_SECONDS = 6.0  # by when a card's mate would have been seen
PLAYED_ON_PAIRS = 2  # laid while a false pair stays down
PLAYED_ON_SECONDS = 8.0
MOST_MISSED_PAIRS = 2  # with more still to come, a lone card is not the last
UNSEEN_DEAL_SECONDS = 15.0


@dataclass(eq=False)
class _Down:
    """One card that waits for its mate, or two that have been paired."""

    faces: list[Face]
    seats: tuple[int, ...]
    noticed: float
    at: int | None = None

    @property
    def face(self) -> Face:
        return self.faces[-1]


class PairsReader(Reader):
    BACKS_MATTER = False

    def __init__(self, seating: Seating) -> None:
        super().__init__(seating)
        self._glimpses = Glimpses(fan=3)
        self.on_new_round()

    def on_new_round(self) -> None:
        self._singles: list[_Down] = []
        self._pairs: list[_Down] = []

    def pick_up(self) -> None:
        self._singles = []

    @property
    def _round_now(self) -> GulamChorRound:
        state = self.match.round
        assert isinstance(state, GulamChorRound)
        return state

    def on_gesture(self, gesture: Gesture) -> Reports:
        for each in self._glimpses.sift(gesture):
            yield from self._on_table(each)

    def _on_table(self, gesture: Gesture) -> Reports:
        match gesture:
            case Laid(card=Lying(face_up=True)) | Turned(card=Lying(face_up=True)):
                seats = self.seats(gesture.arm, gesture.card.pose.centre)
                yield from self._laid(_Down([Face.of(gesture)], seats, self.now))
            case Reread():
                yield from self._reread(gesture)
            case Removed(cards=cards):
                yield from self._removed({card.id for card in cards})

    def on_time(self) -> Reports:
        for gesture in self._glimpses.due(self.now):
            yield from self._on_table(gesture)
        if self.deal.done(self.match.seated, self.now):
            yield from self.begin_round()
        if self.match.result.finished:
            return
        yield from self._pair_leftovers()
        for single in self._singles:
            if single.at is None:
                yield from self._report_if_lone(single)
        for index, pair in enumerate(self._pairs):
            later = len(self._pairs) - 1 - index
            if later >= PLAYED_ON_PAIRS and self.now - pair.noticed > PLAYED_ON_SECONDS:
                yield from self._play_on(pair)

    def _laid(self, single: _Down) -> Reports:
        if self.deal.certain(self.match.seated):
            yield from self.begin_round()
        mates = [other for other in self._singles if self._match_up(other.face, single.face)]
        mate = next((other for other in mates[::-1] if {*other.seats} & {*single.seats}), None)
        if mate is None:
            self._singles.append(single)
            return
        if self._begins_round(mate, single):
            mate.at = None
            yield from self.begin_round()
        yield from self._pair(mate, single)

    def _match_up(self, one: Face, other: Face) -> bool:
        if not (one.card and other.card) or one.card == other.card:
            return False
        return is_pair(one.card, other.card, self._round_now.options)

    def _is_down(self, face: Face) -> bool:
        return face.card in self._round_now.down

    def _begins_round(self, first: _Down, second: _Down) -> bool:
        """After the end, or when the same cards come again, a pair means that the cards were dealt again."""
        if not self.match.result.finished and not (self._is_down(first.face) and self._is_down(second.face)):
            return False
        old = [face.id in self.table.cards for pair in self._pairs for face in pair.faces]
        rested = not self._pairs or first.noticed - self._pairs[-1].noticed > UNSEEN_DEAL_SECONDS
        return first.at is None and (
            self.deal.likely(self.match.seated) or (rested and 2 * sum(old) <= len(old))
        )

    def _pair(self, first: _Down, second: _Down, *, sure: bool = True) -> Reports:
        self._singles = [single for single in self._singles if single not in (first, second)]
        if self._is_down(first.face) and self._is_down(second.face):
            return  # an old pair that was pushed aside or uncovered
        self.deal.forget()
        seats = tuple(seat for seat in first.seats if seat in second.seats) or (*second.seats, *first.seats)
        pair = _Down([first.face, second.face], seats, self.now)
        yield from self._reopen()
        if self.match.result.finished:
            return
        for half in (first, second):
            yield from self.withdraw(half.at)
        event = Event(
            "pair", seats[0], self._readings(pair), seat_sure=sure and len(seats) == 1, time=second.face.time
        )
        later = next((other for other in self._pairs if other.face.time > second.face.time), None)
        evidence = evidence_of(*pair.faces, other_seat=seats[1] if len(seats) > 1 else None)
        pair.at = yield from self.say(event, evidence, later.at if later else None)
        self._pairs.insert(self._pairs.index(later) if later else len(self._pairs), pair)

    def _reopen(self) -> Reports:
        """A card that seemed to be the last was not, if the cards that were still to come turn up."""
        for single in self._singles:
            event = self.event_at(single.at)
            if event and event.verb == "show" and self._round_now.pairs_to_come:
                yield from self.revise(single.at, replace(event, verb="pair", cards=(*event.cards, UNREAD)))

    def _readings(self, pair: _Down) -> tuple[Reading, ...]:
        """Of an unsure card's two readings, the one that makes a pair."""
        readings = [face.reading for face in pair.faces]
        if not self._match_up(*pair.faces):
            for index, face in enumerate(pair.faces):
                seen, mate = face.lying.reading, pair.faces[1 - index].card
                if seen and not seen.sure and seen.runner_up and mate and seen.runner_up.rank is mate.rank:
                    readings[index] = Reading(seen.runner_up, sure=False)
                    break
        return tuple(readings)

    def _pair_leftovers(self) -> Reports:
        """Cards that found no mate are paired as they were laid: misread, from a mistaken seat, or false."""
        waited = [single for single in self._singles if self._quiet_for(single) > MATE_SECONDS]
        for first, second in combinations(waited, 2):
            if first in self._singles and second in self._singles and self._match_up(first.face, second.face):
                yield from self._pair(first, second)
        for first, second in combinations(waited, 2):
            if first in self._singles and second in self._singles and self._laid_together(first, second):
                # Two pairs laid at once, with a card of each hidden, look like one false pair.
                crowded = any(
                    pair.seats[0] == second.seats[0] and first.face.time <= pair.face.time <= second.face.time
                    for pair in self._pairs
                )
                repeated = self._is_down(first.face) or self._is_down(second.face)
                yield from self._pair(first, second, sure=not (crowded or repeated))

    def _quiet_for(self, single: _Down) -> float:
        return self.now - max(other.noticed for other in self._singles if other.seats[0] == single.seats[0])

    @staticmethod
    def _laid_together(first: _Down, second: _Down) -> bool:
        one, other = first.face.lying.pose, second.face.lying.pose
        return (
            bool({*first.seats} & {*second.seats})
            and abs(first.face.time - second.face.time) < TOGETHER_SECONDS
            and math.dist(one.centre, other.centre) < TOGETHER_LENGTHS * one.length
            and any(len(single.seats) <= 2 and single.face.card for single in (first, second))
            and first.face.card != second.face.card
        )

    def _report_if_lone(self, single: _Down) -> Reports:
        face, round_, waited = single.face, self._round_now, self.now - single.noticed
        if waited <= MATE_SECONDS or self._is_down(face) or round_.result.finished:
            return
        to_come = round_.pairs_to_come - sum(bool(self.foul_at(pair.at)) for pair in self._pairs)
        latest = single is self._singles[-1] and all(pair.face.time <= face.time for pair in self._pairs[-3:])
        odd = face.card is not None and round_.may_be_odd(face.card)
        event = Event(
            "show", single.seats[0], (face.reading,), seat_sure=len(single.seats) == 1, time=face.time
        )
        if latest and (to_come <= 0 or (odd and to_come <= MOST_MISSED_PAIRS and waited > LONE_SECONDS)):
            if odd or len(single.seats) <= 2:
                for pair in self._pairs:
                    yield from self._play_on(pair)
                single.at = yield from self.say(event, evidence_of(face))
        elif face.reading.certain and waited > LONE_SECONDS:
            later = next((pair.at for pair in self._pairs if pair.face.time > face.time), None)
            event = replace(event, verb="pair", cards=(face.reading, UNREAD))
            single.at = yield from self.say(event, evidence_of(face), later)

    def _play_on(self, pair: _Down) -> Reports:
        if (foul := self.foul_at(pair.at)) and foul.refused:
            yield PlayedOn(foul)

    def _reread(self, gesture: Reread) -> Reports:
        for down in (*self._singles, *self._pairs):
            if gesture.card.id not in (face.id for face in down.faces):
                continue
            down.faces = [face.reread(gesture) if face.id == gesture.card.id else face for face in down.faces]
            event = self.event_at(down.at)
            if event is None and down in self._singles:
                self._singles.remove(down)
                yield from self._laid(down)
            elif event:
                cards = self._readings(down) if down in self._pairs else (down.face.reading, *event.cards[1:])
                yield from self.revise(down.at, replace(event, cards=cards), evidence_of(*down.faces))

    def _removed(self, ids: set[int]) -> Reports:
        """A false pair goes back. Taking away more than that is only tidying the heap."""
        yield from self._pair_before_they_go(ids)
        if len(ids) <= 2:
            for pair in [pair for pair in self._pairs if ids & {face.id for face in pair.faces}]:
                if (foul := self.foul_at(pair.at)) and foul.refused:
                    yield PutRight(foul)
                elif self.suspected_at(pair.at):
                    yield from self.withdraw(pair.at)
                else:
                    continue
                self._pairs.remove(pair)
        for single in [single for single in self._singles if single.face.id in ids]:
            gathered = len(ids) > 2 or not self._round_now.pairs_to_come
            if gathered and single.at is None:
                single.noticed = -math.inf  # the last card is often shown only for a moment
                yield from self._report_if_lone(single)
            self._singles.remove(single)

    def _pair_before_they_go(self, ids: set[int]) -> Reports:
        waiting = [single for single in self._singles if single.at is None]
        for first, second in combinations(waiting, 2):
            both = {first.face.id, second.face.id}
            if ids <= both and self._laid_together(first, second) and not self.match.result.finished:
                repeated = self._is_down(first.face) or self._is_down(second.face)
                yield from self._pair(first, second, sure=len(waiting) == 2 and not repeated)
                return
