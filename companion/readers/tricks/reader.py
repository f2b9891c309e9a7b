"""Follow a game of tricks from one deal to the next."""

import math
from dataclasses import replace

from companion.cards import Suit
from companion.gestures import Arm, Gesture, Laid, Lying, Moved, Paused, Removed, Reread, Turned, Withdrew
from companion.readers.faces import Face
from companion.readers.glimpses import Glimpses
from companion.readers.reader import Reader, Reports
from companion.readers.reports import PlayedOn
from companion.readers.seating import Seating
from companion.readers.tricks.middle import Middle
from companion.readers.tricks.sweeps import Played, Sweep
from companion.rules.kazhuta.turns import OPENER
from companion.rules.rulings import Foul

SWEEP_SECONDS = 3.0  # by when swept cards have got to where they are going
ARMLESS_SWEEP_SECONDS = 1.0
UNSEEN_DEAL_SECONDS = 15.0  # the least that a shuffle and a deal out of view can take
PUTTING_DOWN_SECONDS = 0.1
PUSH_SECONDS = 0.8
BY_TRICK_LENGTHS = 2.0
MOST_HELD_GESTURES = 400


class TricksReader(Reader):
    def __init__(self, seating: Seating) -> None:
        super().__init__(seating)
        self._glimpses = Glimpses(fan=2)
        self.on_new_round()

    def on_new_round(self) -> None:
        self._middle = Middle(self)
        self._sweep: Sweep | None = None
        self._held: list[Gesture] = []  # since the round ended, in case the table goes on
        self._unread: dict[int, Laid] = {}  # too doubtful to report, unless a later look reads them

    def pick_up(self) -> None:
        """Cards that lie there now are still swept as a trick, though nobody knows who played them."""
        self._sweep = None
        faces = [Face(card, self.now) for card in self.table.cards.values() if card.face_up]
        self._middle.cards = [
            Played(face, self.seats(None, face.lying.pose.centre)[0], 0.0) for face in faces
        ]

    def on_gesture(self, gesture: Gesture) -> Reports:
        for each in self._glimpses.sift(gesture):
            yield from self._on_table(each)

    def _on_table(self, gesture: Gesture) -> Reports:
        if isinstance(gesture, Laid) and gesture.card.face_up and self._begins_round(gesture):
            yield from self._new_round()
        if self._ending_foul() or (self.match.result.finished and self._is_after_the_end(gesture)):
            self._held = [*self._held[-MOST_HELD_GESTURES:], gesture]
            yield from self._see_if_play_goes_on()
        else:
            yield from self._follow(gesture)

    def on_time(self) -> Reports:
        for gesture in self._glimpses.due(self.now):
            yield from self._on_table(gesture)
        if self._held and not self.match.result.finished:
            yield from self._replay(self._held)
        if sweep := self._sweep:
            patience = SWEEP_SECONDS if sweep.arm else ARMLESS_SWEEP_SECONDS
            if self.now - sweep.noticed > patience:
                yield from self._end_sweep()
        elif self.deal.done(self.match.seated, self.now):
            yield from self._new_round()
        else:
            yield from self._middle.on_time()

    def _begins_round(self, laid: Laid) -> bool:
        seated, card = self.match.seated, Face.of(laid).card
        if self.deal.certain(seated):
            return True
        if self.match.result.finished:
            return self.deal.likely(seated) or (card == OPENER and not self._could_play_on_with_opener())
        rested = self.now - self._middle.last_move > UNSEEN_DEAL_SECONDS
        if card != OPENER or not self.match.started:
            return card == OPENER and self.deal.likely(seated)
        round_ = self._middle.round
        held = round_.hands.known.get(OPENER)
        if held and held.seat == round_.turn and held.seat in self.seats(laid.arm, laid.card.pose.centre)[:1]:
            return rested and self.deal.likely(seated)
        return (
            round_.opened
            and (rested or self.deal.likely(seated))
            and not any(p.face.id in self.table.cards for p in self._middle.cards)
        )

    def _could_play_on_with_opener(self) -> bool:
        rested = self.now - self._middle.last_move > UNSEEN_DEAL_SECONDS
        return bool(self._ending_foul()) and OPENER in self._middle.round.hands.known and not rested

    def _new_round(self) -> Reports:
        yield from self._end_sweep()
        yield from self.begin_round()

    def _ending_foul(self) -> Foul | None:
        if not self.match.result.finished:
            return None
        return next((foul for foul in self.standing_fouls if foul.kind == "false-strike"), None)

    def _is_after_the_end(self, gesture: Gesture) -> bool:
        """The last trick may still be picked up, or go on if a card in it was misread."""
        if not self._held and self._middle.cards:
            return isinstance(gesture, Laid) and gesture.card.face_up and not self._middle.round.trick.unsure
        return True

    def _see_if_play_goes_on(self) -> Reports:
        """A few cards can land before a ruling is noticed, so only a fresh trick shows that play goes on."""
        sweeps = [
            i for i, held in enumerate(self._held) if isinstance(held, Removed) and held.cards[0].face_up
        ]
        start = sweeps[-1] if sweeps else 0
        laid = [held for held in self._held[start:] if isinstance(held, Laid) and held.card.face_up]
        seats = {self.seats(held.arm, held.card.pose.centre)[0] for held in laid}
        if foul := self._ending_foul():
            finished_trick = any(isinstance(held, Laid) and held.card.face_up for held in self._held[:start])
            if sweeps and laid and len(seats) == len(laid) and (len(laid) > 1 or finished_trick):
                yield PlayedOn(foul)
        elif len(seats) == len(laid) > 2 and all(_suit(held) is Suit.SPADES for held in laid[:2]):
            held = self._held[start:]
            yield from self._new_round()  # its ace of spades was missed
            yield from self._replay(held)

    def _replay(self, gestures: list[Gesture]) -> Reports:
        self._held = []
        for gesture in gestures:
            if self._ending_foul():
                self._held.append(gesture)
            else:
                yield from self._follow(gesture)

    def _follow(self, gesture: Gesture) -> Reports:
        match gesture:
            case Laid(card=Lying(face_up=True)):
                yield from self._laid(gesture)
            case Turned(card=Lying(face_up=True)):
                yield from self._laid(Laid(gesture.time, gesture.card, gesture.arm, picture=gesture.picture))
            case Turned():
                yield from self._removed(Removed(gesture.time, (gesture.card,), gesture.arm))
            case Reread(card=card) if card.id in self._unread:
                yield from self._laid(replace(self._unread.pop(card.id), card=card, picture=gesture.picture))
            case Reread():
                yield from self._middle.reread(gesture)
            case Removed():
                yield from self._removed(gesture)
            case Laid(card=card, arm=arm) | Moved(card=card, arm=arm) if not card.face_up:
                self._went_to(card, arm, lingered=True)
            case Paused():
                self._paused(gesture)
            case Withdrew(arm=arm) if self._sweep and self._sweep.arm and self._sweep.arm.id == arm.id:
                yield from self._end_sweep()

    def _laid(self, laid: Laid) -> Reports:
        middle, face = self._middle, Face.of(laid)
        seats = self.seats(laid.arm, laid.card.pose.centre)
        if self._was_only_pushed(face, laid.arm):
            return
        yield from self._end_sweep()
        if same := middle.is_again(face, laid.arm, seats):
            same.face = replace(same.face, lying=replace(same.face.lying, id=face.id, pose=face.lying.pose))
        elif face.card is None and not (laid.arm and middle.round.turn in (None, *seats[:2])):
            self._unread[face.id] = laid
        elif middle.round.turn in (None, *seats[:2]) or not self._is_stray(laid):
            self.deal.forget()
            yield from middle.play(laid, seats)

    def _is_stray(self, laid: Laid) -> bool:
        pose = laid.card.pose
        gaps = (math.dist(pose.centre, played.face.lying.pose.centre) for played in self._middle.cards)
        return self._glimpses.is_unusual(laid) and all(gap > BY_TRICK_LENGTHS * pose.length for gap in gaps)

    def _was_only_pushed(self, face: Face, arm: Arm | None) -> bool:
        """The arm that carried this card off has put it down again, face up."""
        sweep = self._sweep
        if not sweep or not face.card or (arm and sweep.arm and arm.id != sweep.arm.id):
            return False
        if self._middle.round.collector in sweep.seats and face.time - sweep.time > PUSH_SECONDS:
            return False  # the collector leads a card just picked up, without leaving the picture
        played = next((played for played in sweep.cards if played.face.card == face.card), None)
        if played:
            played.face = replace(played.face, lying=replace(played.face.lying, id=face.id))
            sweep.cards.remove(played)
        return played is not None

    def _removed(self, removed: Removed) -> Reports:
        ids = {card.id for card in removed.cards}
        self._unread = {id_: laid for id_, laid in self._unread.items() if id_ not in ids}
        cards = [played for played in self._middle.cards if played.face.id in ids]
        if not cards:
            return
        arm, sweep = removed.arm, self._sweep
        if sweep and sweep.arm and arm and sweep.arm.id != arm.id:
            yield from self._end_sweep()
        if self._sweep is None or (arm and not self._sweep.arm):
            earlier = self._sweep.cards if self._sweep else []
            seats = self.seats(arm, removed.cards[0].pose.centre)
            self._sweep = Sweep(removed.time, arm, seats, self.now, earlier)
        self._sweep.cards += cards

    def _paused(self, paused: Paused) -> None:
        card = self.table.cards.get(paused.on) if paused.on is not None else None
        if card and not card.face_up:
            on_way_in = self._sweep is not None and paused.time + paused.seconds < self._sweep.time
            if not on_way_in:
                self._went_to(card, paused.arm, lingered=paused.seconds >= PUTTING_DOWN_SECONDS)
        elif not self._sweep:
            self._middle.reached_in.add(self.seats(paused.arm, paused.place)[0])

    def _went_to(self, pile: Lying, arm: Arm | None, *, lingered: bool) -> None:
        self._middle.waste_visited |= self._middle.waste.is_at(pile)
        sweep = self._sweep
        if sweep and (not arm or not sweep.arm or not arm.sure or arm.id == sweep.arm.id):
            sweep.left_on, sweep.lingered = pile, sweep.lingered or lingered

    def _end_sweep(self) -> Reports:
        sweep, self._sweep = self._sweep, None
        if sweep and sweep.cards:
            yield from self._middle.sweep(sweep)


def _suit(laid: Laid) -> Suit | None:
    return laid.card.reading.card.suit if laid.card.reading else None
