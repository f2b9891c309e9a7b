"""Follow Dutch or Kabloosh from one deal to the next, and hand each gesture to the part that it concerns."""

import math
from dataclasses import replace

from companion.gestures import Gesture, Laid, Lying, Moved, Paused, Removed, Reread, Turned, Withdrew
from companion.readers.faces import Face
from companion.readers.reader import Reader, Reports
from companion.readers.seating import Seating
from companion.readers.slots.board import Board, Deed, Touch
from companion.readers.slots.discards import Discards
from companion.readers.slots.draws import Draws
from companion.readers.slots.handling import Handling
from companion.readers.slots.layout import BESIDE_HAND, PILE_SPREAD, SAME_PLACE, Layout, lengths_between
from companion.readers.slots.pile import Pile
from companion.readers.slots.showdown import Showdown
from companion.readers.slots.throws import Throw
from companion.rules.events import PENALTY_SLOT, SLOTS

DEALING_SECONDS = 1.0  # a stop at the deck this close to a dealt card's landing is the dealer's
FINGERING_SECONDS = 0.15  # a hand that stops for less is only passing over
NEW_SPOT_SECONDS = 2.5
GATHERED_SHARE = (
    0.25  # with no more than this of its cards left in their places, a round has been cleared away
)


class SlotsReader(Reader):
    def __init__(self, seating: Seating) -> None:
        super().__init__(seating)
        self._as_told = seating
        self.on_new_round()

    def on_new_round(self) -> None:
        self._board = Board(self)
        self._draws = Draws(self._board)
        self._pile = Pile(self._board, self._draws)
        self._discards = Discards(self._board, self._pile)
        self._handling = Handling(self._board)
        self._showdown = Showdown(self._board, self._pile)
        self._gathered = False
        self._laid_out = False  # the deal is over, so cards that come and go are moves
        self._last_dealt = -DEALING_SECONDS

    def pick_up(self) -> None:
        board = self._board
        if not (self._laid_out and board.layout.refill(list(self.table.cards.values()))):
            self._find_layout()
        self._laid_out = self._laid_out or self.match.started
        self._gathered = self._is_gathered() or (
            self._gathered and (board.round.showing or not board.layout.spots)
        )
        board.touches = []
        self._draws.forget_reaches()
        self._draws.holds = {}
        pile = [
            card for card in self.table.cards.values() if card.face_up and not board.layout.holding(card.id)
        ]
        self._pile.throws = [
            Throw(Face(card, self.now), None, (), -1, 0.0, self.now, found=True) for card in pile
        ]
        self._showdown.pick_up()

    def _find_layout(self) -> None:
        round_ = self._board.round
        sizes = {seat: round_.hands.size(seat) or len(SLOTS) for seat in round_.seated}
        layout = self._board.layout = Layout.find(self.table.cards.values(), self._as_told, sizes)
        if len(centres := layout.hand_centres()) == len(sizes):
            self.seating = self._as_told.round_about(layout.middle, centres)
        for seat in round_.setup.penalties if not round_.drawn else ():
            if all(spot.name != PENALTY_SLOT for spot in layout.hand(seat)):
                self._board.owe_penalty(seat)
            else:
                self._board.pay_penalty(seat)

    def on_gesture(self, gesture: Gesture) -> Reports:
        if self._gathered and isinstance(gesture, Laid) and self._is_still_laid_out():
            self._gathered = False
            self.pick_up()
        if self._gathered:
            if not (isinstance(gesture, Laid) and gesture.card.face_up and self._begins_round(gesture.card)):
                return
            yield from self._new_round()
        if self._laid_out or not self._is_dealing(gesture):
            yield from self._follow(gesture)

    def _follow(self, gesture: Gesture) -> Reports:
        match gesture:
            case Laid(card=card) | Turned(card=card) if card.face_up:
                yield from self._face_shown(gesture)
            case Moved(card=Lying(face_up=True)):
                yield from self._face_carried(gesture)
            case Laid() | Turned() | Moved():
                yield from self._back_shown(gesture)
            case Removed():
                yield from self._removed(gesture)
            case Reread(card=card) if spot := self._board.layout.holding(card.id):
                if spot.face:
                    self._showdown.turned_up(spot, spot.face.reread(gesture))
            case Reread():
                yield from self._pile.reread(gesture)
            case Paused():
                self._paused(gesture)
            case Withdrew(arm=arm):
                self._draws.withdrew(arm)
                self._discards.withdrew(arm)

    def on_time(self) -> Reports:
        if self._gathered:
            if self.deal.certain(self.match.seated):
                yield from self._new_round()
            return
        if not self.match.started and self._is_dealt():
            yield from self._pile.report_found_card()
        yield from self._keep_new_spots()
        yield from self._discards.on_time()
        yield from self._draws.on_time()
        yield from self._handling.on_time()
        yield from self._showdown.on_time()
        self._laid_out = self._laid_out or self._board.round.drawn

    def _is_still_laid_out(self) -> bool:
        """The cards were only hidden: the same discard lies on the pile again."""
        top = self._board.round.pile.top
        if self.match.result.finished or top is None or self.deal.certain(self.match.seated):
            return False
        return any(
            card.reading and card.reading.card == top.reading.card for card in self.table.cards.values()
        ) and len(self.table.cards) > len(self.match.seated)

    def _begins_round(self, card: Lying) -> bool:
        """Where backs cannot be made out, the first sign of a deal is a lone card in the middle."""
        alone = not any(other.face_up for other in self.table.cards.values() if other is not card)
        return self.deal.certain(self.match.seated) or (
            alone and lengths_between(card.pose, self.seating.middle) < BESIDE_HAND
        )

    def _new_round(self) -> Reports:
        yield from self.begin_round(still_dealing=True)
        self._find_layout()

    def _is_dealing(self, gesture: Gesture) -> bool:
        """Until the first turn, a back that lands in a new place was dealt."""
        layout = self._board.layout
        if isinstance(gesture, Laid) and not gesture.card.face_up:
            spot = layout.spot_at(gesture.card.pose.centre)
            if spot is None or spot.card is not None or not self._is_dealt():
                self._find_layout()
                self._board.touches = []
                self._draws.forget_reaches()
                self._last_dealt = gesture.time
                return True
        if isinstance(gesture, Removed) and not self._is_dealt() and not gesture.cards[0].face_up:
            self._find_layout()
            return True
        return (
            isinstance(gesture, Paused)
            and gesture.time < self._last_dealt + DEALING_SECONDS
            and not gesture.took
        )

    def _is_dealt(self) -> bool:
        return len(self._board.layout.spots) >= (len(SLOTS) - 1) * len(self._board.round.seated) + 1

    def _face_shown(self, gesture: Laid | Turned) -> Reports:
        layout, card = self._board.layout, gesture.card
        if layout.holding(card.id) or not layout.in_middle(card.pose):
            spot = layout.put(card, self.seats(gesture.arm, card.pose.centre))
            self._showdown.turned_up(spot, Face.of(gesture))
        elif not self.match.result.finished:
            laid = (
                gesture
                if isinstance(gesture, Laid)
                else Laid(gesture.time, card, gesture.arm, picture=gesture.picture)
            )
            yield from self._discards.laid(laid)

    def _face_carried(self, moved: Moved) -> Reports:
        """A face that stays in view all the way between a hand and the pile seems only to have moved."""
        layout, card = self._board.layout, moved.card
        if layout.in_middle(card.pose) != layout.in_middle(moved.was):
            yield from self._removed(Removed(moved.time, (replace(card, pose=moved.was),), moved.arm))
            yield from self._face_shown(Laid(moved.time, card, moved.arm))

    def _back_shown(self, gesture: Laid | Turned | Moved) -> Reports:
        board, card = self._board, gesture.card
        if not board.layout.holding(card.id) and board.layout.in_middle(card.pose):
            if board.layout.deck is None or board.layout.at_deck(card.pose.centre):
                board.layout.deck = card.pose
            return
        seats, spots = self.seats(gesture.arm, card.pose.centre), len(board.layout.spots)
        spot = board.layout.put(card, seats)
        is_new, was_face_up = len(board.layout.spots) > spots, spot.face is not None
        if was_face_up:
            yield from self._showdown.turned_down(spot, seats)
        deed = Deed.SHIFTED if isinstance(gesture, Moved) else Deed.PUT
        if is_new:
            spot.new_since = gesture.time
            spot.name = PENALTY_SLOT if spot.seat in board.owing else spot.name
        aside = was_face_up or (spot.new_since is not None and spot.name == PENALTY_SLOT)
        board.note(Touch(deed, spot, gesture.time, seats, gesture.arm, explained=aside))

    def _keep_new_spots(self) -> Reports:
        for spot in self._board.layout.spots:
            since = spot.new_since
            if since is not None and (self.now - since > NEW_SPOT_SECONDS or spot.seat in self._board.owing):
                spot.new_since = None
                if spot.name == PENALTY_SLOT:
                    yield from self._draws.penalty_landed(spot.seat, since)

    def _removed(self, removed: Removed) -> Reports:
        board, layout = self._board, self._board.layout
        discards = tuple(card for card in removed.cards if card.face_up and not layout.holding(card.id))
        for card in removed.cards:
            spot = layout.holding(card.id)
            if spot and spot.new_since is not None:
                layout.spots.remove(spot)
                board.touches = [touch for touch in board.touches if touch.spot is not spot]
            elif spot:
                spot.card = None
                board.note(
                    Touch(
                        Deed.LIFTED,
                        spot,
                        removed.time,
                        self.seats(removed.arm, card.pose.centre),
                        removed.arm,
                    )
                )
                if spot.face:
                    yield from self._showdown.lifted(spot)
        if self._is_gathered():
            yield from self._showdown.on_time(last_chance=True)
            self._gathered = True
            self.deal.forget()
        elif discards and layout.in_middle(discards[0].pose):
            yield from self._discards.removed(Removed(removed.time, discards, removed.arm))

    def _is_gathered(self) -> bool:
        spots = self._board.layout.spots
        left = sum(spot.card is not None for spot in spots)
        if self.match.result.finished or len(self._board.round.shown) > 1:
            shown = sum(map(len, self._board.round.shown.values()))
            return sum(spot.face is not None for spot in spots) < shown / 2 or not left
        no_pile = not any(card.face_up for card in self.table.cards.values())
        return self.match.started and no_pile and bool(spots) and left <= len(spots) * GATHERED_SHARE

    def _paused(self, paused: Paused) -> None:
        board, layout = self._board, self._board.layout
        seats = self.seats(paused.arm, paused.place)
        spot = layout.holding(paused.on) or layout.spot_at(paused.place)
        board.pauses.append(paused)
        if spot is None and layout.at_deck(paused.place):
            self._draws.reach(paused, seats)
        elif spot is None and layout.pile and lengths_between(layout.pile, paused.place) < PILE_SPREAD:
            board.at_pile[seats[0]] = paused.time
        elif paused.seconds >= FINGERING_SECONDS and (spot or not layout.hand(seats[0])):
            touch = Touch(Deed.FINGERED, spot, paused.time + paused.seconds, seats, paused.arm, paused=paused)
            touch.pondering = self._is_pondering(paused)
            board.note(touch)

    def _is_pondering(self, paused: Paused) -> bool:
        """A drawn card is looked at wherever the hand first stops on its way back from the deck."""
        layout = self._board.layout
        visit = [stop for stop in self._board.pauses if stop.arm.id == paused.arm.id]
        at_deck = [index for index, stop in enumerate(visit) if layout.at_deck(stop.place)]
        since = (
            [stop for stop in visit[at_deck[-1] + 1 :] if stop.seconds >= FINGERING_SECONDS]
            if at_deck
            else []
        )
        return bool(since) and math.dist(since[0].place, paused.place) < SAME_PLACE * self.table.card_length
