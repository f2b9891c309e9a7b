"""The cards in the middle during one round: who played each, and how each left."""

import math
from dataclasses import replace

from companion.cards import Card
from companion.gestures import Arm, Laid, Lying, Reread
from companion.readers.faces import Face, evidence_of
from companion.readers.reader import Reader, Reports
from companion.readers.reports import PlayedOn, PutRight
from companion.readers.tricks.sweeps import Played, Sweep, Waste
from companion.rules.events import Event
from companion.rules.kazhuta.round import KazhutaRound

LEFT_LYING_SECONDS = 2.5  # a refused card counts as played once its owner's turn has lasted this long


class Middle:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.cards: list[Played] = []
        self.waste = Waste()
        self.last_move = reader.now
        self.reached_in: set[int] = set()  # seats whose hands stopped by the cards since the last play
        self.waste_visited = False
        self._swept_at: int | None = None
        self._pocketed: dict[
            Card | None, tuple[int | None, int]
        ] = {}  # by card: its `clear`, and who swept it

    @property
    def round(self) -> KazhutaRound:
        state = self.reader.match.round
        assert isinstance(state, KazhutaRound)
        return state

    @property
    def refused(self) -> list[Played]:
        fouls = {foul.at for foul in self.reader.standing_fouls if foul.refused}
        return [played for played in self.cards if played.at in fouls]

    def find(self, card: Lying) -> Played | None:
        return next((played for played in self.cards if played.face.id == card.id), None)

    def play(self, laid: Laid, seats: tuple[int, ...]) -> Reports:
        face = Face.of(laid)
        yield from self._end_short_trick(face, seats[0])
        if len(seats) == 1 and seats[0] == self._after_turn():
            yield from self._give_to_turn()
        yield from self._drop_taken_back(seats)
        if self.round.turn not in seats or len(seats) > 1:
            yield from self.play_left_lying(except_by=seats[0])
        seat = self.round.turn if self.round.turn in seats else seats[0]
        assert seat is not None
        played = Played(face, seat, laid.slack)
        event = Event("play", seat, (face.reading,), seat_sure=len(seats) == 1, time=laid.time)
        yield from self._settle_pick_up(event)
        late = any(other.face.time - laid.time > laid.slack for other in self.cards if not other.again)
        if seat != self.round.turn and self.round.opened and self.reader.shaky and not late:
            event = replace(event, seat_sure=False)  # until the card is seen to be taken back
        slack = laid.slack if laid.arm else math.inf  # with no arm, it may have lain there unnoticed
        overtaker = next((p for p in self.refused if laid.time - p.face.time <= slack + p.slack), None)
        if seat == self.round.turn and not overtaker and len(self.refused) > 1:
            yield from self._play_on(self.refused)
        other = next((other for other in seats if other != seat), None)
        before = overtaker.at if overtaker and seat == self.round.turn else None
        yield from self._report(played, event, other, before)
        self.cards.append(played)

    def _end_short_trick(self, lead: Face, seat: int) -> Reports:
        """A card of this trick was missed, and its winner now leads the next before it is taken away."""
        old = self.old
        cards = [played for played in self.cards if played not in old and not played.lifted]
        if self.round.complete or seat == self.round.turn or all(played.seat != seat for played in cards):
            return
        pose = lead.lying.pose
        apart = all(math.dist(pose.centre, each.face.lying.pose.centre) > pose.length for each in cards)
        if len(cards) > 1 and (apart or len(self.refused) > 1):
            struck = len({played.face.card.suit for played in cards if played.face.card}) > 1
            short = len(cards) < len(self.round.trick.order or self.round.seated) - 1
            end = Event("collect", seat, seat_sure=struck) if struck or short else Event("clear")
            yield from self.reader.say(replace(end, time=lead.time))

    def _after_turn(self) -> int | None:
        round_ = self.round
        if round_.turn is None:
            return None
        return next((seat for seat in round_.after(round_.turn) if not round_.counts.is_empty(seat)), None)

    def _give_to_turn(self) -> Reports:
        """The table treats the one refused card as the card that was due, so its arm was mistaken."""
        refused, turn = self.refused, self.round.turn
        if (
            len(refused) == 1
            and turn not in (None, refused[0].seat)
            and (event := self.reader.event_at(refused[0].at))
        ):
            assert turn is not None
            refused[0].seat = turn
            yield from self.reader.revise(refused[0].at, replace(event, seat=turn, seat_sure=False))

    def _report(self, played: Played, event: Event, other: int | None, before: int | None) -> Reports:
        trick = self.round.trick
        on_turn = event.seat_sure and event.seat == self.round.turn
        evidence = evidence_of(played.face, other_seat=other)
        played.at = yield from (
            self.reader.say(event, evidence, before) if before else self.reader.say_in_order(event, evidence)
        )
        self.last_move, self.reached_in = self.reader.now, set()
        if on_turn and trick.plays:
            yield from self._confirm_seat(trick.plays[-1].at)

    def _confirm_seat(self, at: int) -> Reports:
        """An arm that was hard to trace fitted the turn, and the table went on from it."""
        event = self.reader.event_at(at)
        if event and not event.seat_sure and not self.reader.suspected_turn_foul(at):
            yield from self.reader.revise(at, replace(event, seat_sure=True))

    def reread(self, gesture: Reread) -> Reports:
        for played in (each for each in self.cards if each.face.id == gesture.card.id):
            played.face = played.face.reread(gesture)
            if event := self.reader.event_at(played.at):
                event = replace(event, cards=(played.face.reading,))
                yield from self.reader.revise(played.at, event, evidence_of(played.face))

    def play_left_lying(self, except_by: int | None = None) -> Reports:
        for played in self.refused:
            if played.seat == self.round.turn != except_by and not self.round.complete and not played.lifted:
                event = Event("play", played.seat, (played.face.reading,), time=self.reader.now)
                if foul := self.reader.foul_at(played.at):
                    yield PutRight(foul)
                played.again = True
                yield from self._report(played, event, None, None)

    def on_time(self) -> Reports:
        if self.cards and self.reader.now - self.last_move > LEFT_LYING_SECONDS:
            yield from self.play_left_lying()

    def _drop_taken_back(self, seats: tuple[int, ...]) -> Reports:
        """A new card shows that an earlier one was taken back, and not just hidden or gathered early."""
        for played in list(self.cards):
            if played in self.refused and seats == (played.seat,):
                yield from self._take_back(played, seats)
            elif played.lifted and (played.seat == seats[0] or len(self.cards) == 1):
                self.cards.remove(played)
                yield from self.reader.withdraw(played.at)

    def _play_on(self, refused: list[Played]) -> Reports:
        """Letting the first card stand usually makes the rest legal."""
        for played in refused:
            if foul := self.reader.foul_at(played.at):
                yield PlayedOn(foul)

    def _settle_pick_up(self, lead: Event) -> Reports:
        """The next card shows what the table did about a trick that went to the wrong place."""
        at, self._swept_at = self._swept_at, None
        foul, event = self.reader.foul_at(at), self.reader.event_at(at)
        if foul and event and foul.kind == "wrong-collector":
            stood = lead.seat == event.seat if event.verb == "collect" else not self.waste_visited
            yield PlayedOn(foul) if stood else PutRight(foul)
        at, seat = self._pocketed.pop(lead.card, (None, None))
        if seat == lead.seat and lead.certain and lead.card in self.round.hands.thrown:
            yield from self.reader.revise(at, Event("collect", seat, seat_sure=False))

    def sweep(self, sweep: Sweep) -> Reports:
        yield from self._sweep_old_trick(sweep)
        sweep.cards = [played for played in sweep.cards if played in self.cards]
        refused = self.refused
        old = self.old
        standing = [played for played in self.cards if played not in refused and played not in old]
        swept = [played for played in sweep.cards if played not in refused]
        if not swept and not self._is_trick_of_refused_cards(sweep, standing):
            for played in sweep.cards:
                yield from self._take_back(played, sweep.seats)
        elif swept and len(sweep.cards) == 1 and self._is_take_back(swept[0], sweep, standing):
            yield from self._take_back(swept[0], sweep.seats)
        elif 2 * sum(played in swept or played.lifted for played in standing) >= len(standing):
            yield from self._end_trick(sweep)
        else:
            self.cards = [played for played in self.cards if played not in swept]

    def _is_trick_of_refused_cards(self, sweep: Sweep, standing: list[Played]) -> bool:
        """The lead was missed. A card that is only taken back goes to its owner."""
        if not sweep.cards or standing:
            return False
        owners = {played.seat for played in sweep.cards}
        by_another = len(sweep.seats) <= 2 and owners.isdisjoint(sweep.seats)
        return len(owners) > 1 or by_another or self.waste.is_at(sweep.left_on)

    def _is_take_back(self, played: Played, sweep: Sweep, standing: list[Played]) -> bool:
        if played is not standing[-1] or self.round.collector in sweep.seats[:1]:
            return False
        missed_strike = len(standing) == 1 and self.round.turn in self.reached_in
        return not missed_strike and not sweep.left_on

    def _take_back(self, played: Played, by: tuple[int, ...]) -> Reports:
        event = self.reader.event_at(played.at)
        if event and not event.seat_sure and len(by) == 1:
            # Whoever takes a card back is the one who played it.
            yield from self.reader.revise(played.at, event.with_seat(by[0]))
        if (foul := self.reader.foul_at(played.at)) and foul.refused:
            yield PutRight(foul)
        elif played.again or self.reader.suspected_turn_foul(played.at):
            yield from self.reader.withdraw(played.at)
        else:
            played.lifted = True
            return
        self.cards.remove(played)

    @property
    def old(self) -> list[Played]:
        """The last trick, if the next lead came before it was taken away."""
        plays, refused = self.round.trick.plays, self.refused
        lead = next((played for played in self.cards if plays and played.at == plays[0].at), None)
        if lead is None or self.round.blind:
            return []
        current = {play.at for play in plays}
        return [
            p for p in self.cards if p.at not in current and p not in refused and p.face.time < lead.face.time
        ]

    def _sweep_old_trick(self, sweep: Sweep) -> Reports:
        """The lead has already implied where it went."""
        old = self.old
        if not any(played in old for played in sweep.cards):
            return
        self.cards = [played for played in self.cards if played not in old]
        lead, ats = self.round.trick.plays[0], [at for at, _ in self.reader.match.events]
        led, earlier = self.reader.event_at(lead.at), self.reader.event_at(ats[ats.index(lead.at) - 1])
        if led and earlier and earlier.verb == "play" and all(played.face.reading.certain for played in old):
            struck = len({played.face.card.suit for played in old if played.face.card}) > 1
            first = len(ats) <= len(self.round.seated) + 2 and bool(self.round.options["free-first-trick"])
            event = (
                Event("collect", lead.seat, time=led.time)
                if struck and not first
                else Event("clear", time=led.time)
            )
            if led.seat_sure and not self.reader.foul_at(lead.at) and not self.reader.suspected_at(lead.at):
                yield from self.reader.say(event, before=lead.at)

    def _end_trick(self, sweep: Sweep) -> Reports:
        yield from self.play_left_lying()
        if (
            self.round.trick.plays
            and not self.round.complete
            and all(p.seat != self._after_turn() and p in sweep.cards for p in self.refused)
        ):
            yield from self._give_to_turn()
        refused, last, collector = self.refused, self.round.trick.plays[-1:], self.round.collector
        towards = (
            self.reader.seating.candidates(sweep.left_on.pose.centre, self.round.seated)
            if sweep.left_on
            else ()
        )
        event = self.waste.judge(sweep, self.round, towards)
        if self.reader.shaky and event.seat not in (None, collector):
            event = replace(event, seat_sure=False)
        self._swept_at = yield from self.reader.say(event)
        if event.verb == "clear" and self.waste.pile and not sweep.left_on and len(sweep.seats) == 1:
            self._pocketed |= {played.face.card: (self._swept_at, sweep.seats[0]) for played in sweep.cards}
        gone = [played for played in refused if played in sweep.cards]
        for played in gone:
            if foul := self.reader.foul_at(played.at):
                yield PutRight(foul) if played.seat == event.seat == collector else PlayedOn(foul)
        if last and not (self.reader.foul_at(self._swept_at) or self.reader.suspected_at(self._swept_at)):
            yield from self._confirm_seat(last[0].at)
        self.cards = [played for played in refused if played not in gone]
        self.last_move, self.waste_visited = self.reader.now, False

    def is_again(self, face: Face, arm: Arm | None, seats: tuple[int, ...]) -> Played | None:
        """The card that this is, if it was only pushed, squared up or uncovered."""
        same = next((played for played in self.cards if face.card and played.face.card == face.card), None)
        if same is None or same in self.refused or same.lifted:
            return None
        own_turn = arm is not None and seats == (self.round.turn,)
        misread = not (face.reading.sure and same.face.reading.sure)
        return None if own_turn and (misread or self.round.collector is not None) else same
