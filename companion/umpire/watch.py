"""Where each observation goes: to the match's follower, to a pause, or to the setting of the seats."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.cards import Card
from companion.errors import CompanionError
from companion.inference.seating import Seating
from companion.inference.tabletop import Tabletop
from companion.language import tr
from companion.observations import (
    Laid,
    LostTrack,
    Moved,
    Observation,
    Paused,
    Recovered,
    Removed,
    Reread,
    Turned,
)
from companion.umpire.follower import Follower
from companion.umpire.match_log import MatchLog
from companion.umpire.preferences import Preferences
from companion.umpire.reconciler import ReadAgain
from companion.umpire.seats import DEALING_CARDS, RollCall, seated_names, seating_for

PLAYING_CARDS = 3  # this many laid face up, and the table has probably forgotten the pause
SETTING_UP_S = 15.0  # after the last look at the camera's picture
STRANGE_CARDS, RECENT_CARDS = 3, 20  # so many of the latest, and the deck is one that has to be taught
LOOKING_ROUND_S = 2.0  # after a restart, in which the camera reports the cards that lie there


class Break:
    """A pause, through which the camera goes on watching. If no card was played, nothing has been missed."""

    def __init__(self, follower: Follower | None = None, *, backs_matter: bool = False) -> None:
        self.follower = follower  # kept for as long as it could carry on where it stopped
        self._backs_matter = backs_matter
        self._faces = 0

    @property
    def forgotten(self) -> bool:
        return self._faces >= PLAYING_CARDS

    def see(self, observation: Observation) -> None:
        self._faces += isinstance(observation, Laid) and observation.card.face_up
        if self._disturbs(observation):
            self.follower = None

    def _disturbs(self, observation: Observation) -> bool:
        match observation:
            case Laid(card=card):
                return card.face_up or self._backs_matter
            case Removed(cards=cards):
                return any(card.face_up for card in cards) or self._backs_matter
            case Moved():
                return self._backs_matter
        return isinstance(observation, LostTrack | Turned)


class Watch:
    """It outlasts matches, as the cards on the table do. `changed` is called when the view may have.

    A `log` that it is made with was found unfinished, and waits paused.
    """

    def __init__(
        self,
        log: MatchLog | None,
        preferences: Preferences,
        read_again: ReadAgain | None,
        rematch: Callable[[int | None], MatchLog | None] | None,
        changed: Callable[[], None],
    ) -> None:
        self.log, self.resumed = log, log is not None
        self.blind: str | None = None
        self.strange_deck = False
        self._strange: deque[bool] = deque(maxlen=RECENT_CARDS)
        self.first_frame: float | None = None
        self._preferences, self._read_again = preferences, read_again
        self._rematch, self._changed = rematch, changed
        self._tabletop = Tabletop()
        self._now = self._origin = 0.0  # the latest frame's time, and the frame time of the match's start
        self._follower: Follower | None = None  # none while paused, or if the game has no moves
        self._break = Break() if log else None
        self._dealt_in: tuple[int, ...] = ()  # the seats that the follower knows of
        self._backs = 0  # laid since the match began, or since play was last seen
        self._setting_up_until: float | None = None
        self._roll_call: RollCall | None = None

    @property
    def playing(self) -> MatchLog:
        if self.log is None:
            raise CompanionError(tr("No match is being played"))
        return self.log

    @property
    def paused(self) -> bool:
        return self._break is not None

    @property
    def unwatched(self) -> bool:
        return self._break is not None and self._break.forgotten and not self.setting_up

    @property
    def setting_up(self) -> bool:
        return self._setting_up_until is not None

    @property
    def room_open(self) -> bool:
        """Whether nobody can be holding cards of a round that is, or could again be, in play."""
        if (log := self.log) is None or not log.header.game.moves:
            return True
        reopenable = log.previous is not None and not log.is_sealed(log.previous)
        return not (reopenable or log.deal.journal.ever_played or self._backs >= DEALING_CARDS)

    @property
    def reaching(self) -> str | None:
        return self._roll_call.next if self._roll_call and not self.blind else None

    def clock(self) -> float:
        """The match's time."""
        return self.playing.latest_time if self.resumed else round(self._now - self._origin, 3)

    def begin(self, log: MatchLog) -> None:
        self.log, self._origin = log, self._now
        self._backs = sum(not card.face_up for card in self._tabletop.cards.values())
        self._break = self._roll_call = None
        self._follow()

    def end(self) -> None:
        self.log = self._follower = self._break = self._roll_call = None
        self.resumed = False
        self._changed()

    def see(self, observation: Observation) -> None:
        self._now = max(self._now, observation.time)
        if self._roll_call and not self.setting_up and self._roll_call.is_ignored(observation):
            self.resume()
        before = self._seen()
        self._note(observation)
        if self._roll_call and isinstance(observation, Paused) and not self.blind:
            self._hear(self._roll_call, observation)
        elif self._break:
            self._break.see(observation)
        elif self._follower and not (self.setting_up and _is_of_a_face(observation)):
            timed = replace(observation, time=max(observation.time - self._origin, 0.0))
            if self._follower.see(timed):
                self.note_writing()
        if not self.room_open:
            self._stop_setting_up()
        if before != self._seen():
            self._changed()

    def tick(self, time: float) -> None:
        self._now = time
        if self.first_frame is None:
            self.first_frame = time
            self._changed()
        if self._setting_up_until is not None and time > self._setting_up_until:
            self._stop_setting_up()
        if self.resumed and time - self.first_frame >= LOOKING_ROUND_S and self._trick_lies_as_it_was():
            self.resume()
        if self._follower and self._follower.tick(self.clock()):
            self.note_writing()

    def finish(self) -> None:
        if self._follower and self._follower.finish():
            self.note_writing()

    def note_writing(self) -> None:
        """The log has been written in, by the camera or by a person."""
        self._changed()
        if self.log and self.log.deal.moves:
            self._backs = 0
        if self._follower and self.playing.deal.match.round.seated != self._dealt_in:
            self._follow()
        if self._follower:
            self._follower.check_proofs()  # a correction can bring a foul, too

    def follow_afresh(self) -> None:
        if self._follower:
            self._follower, self._break = None, Break()
            self.resume()

    def keep_setting_up(self) -> None:
        """Someone is aiming or teaching, so for a while a card that is laid face up is no move."""
        if self.room_open:
            if not self.setting_up:
                self._changed()
            self._setting_up_until = self._now + SETTING_UP_S

    def pause(self) -> None:
        deal = self.playing.deal
        if not self._break:
            self.finish()
            kept = self._follower if deal.moves and not self.blind else None
            self._break = Break(kept, backs_matter=deal.header.game.layout == "slots")
        self._follower = self._roll_call = None
        self._changed()

    def resume(self, *, nothing_missed: bool = False) -> None:
        log = self.playing
        self._stop_setting_up()
        if not self._break:
            return
        nothing_missed |= self.resumed and self._trick_lies_as_it_was()
        if self.resumed:
            self._origin, self.resumed = self._now - log.latest_time, False
        self._follower, self._break, self._roll_call = self._break.follower, None, None
        if self._follower is None:
            with log.writing():
                if not nothing_missed:
                    log.lose_track(self.clock())
            self._follow()
        self.note_writing()

    def ask_seats(self) -> None:
        self._stop_setting_up()
        self.pause()
        self._roll_call = RollCall(seated_names(self.playing.deal.match))

    def seat(self, names: Sequence[str], seating: Seating) -> None:
        self._preferences.remember_seating(names, seating)
        self._changed()
        if self._break:
            self._break = Break()
        else:
            self._follow()
        if self._roll_call:
            self.resume()

    def _seen(self) -> object:
        return self.room_open, self.unwatched, self.blind, self.strange_deck

    def _note(self, observation: Observation) -> None:
        self._tabletop.see(observation)
        if isinstance(observation, Laid) and not (self.log and self.log.deal.moves):
            self._backs += not observation.card.face_up
        if isinstance(observation, Laid) and observation.card.reading:
            self._strange.append(observation.card.reading.strange)
            self.strange_deck = sum(self._strange) >= (1 if self.strange_deck else STRANGE_CARDS)
        if isinstance(observation, LostTrack | Recovered):
            self.blind = observation.cause if isinstance(observation, LostTrack) else None

    def _trick_lies_as_it_was(self) -> bool:
        """Its cards are all still there, and no other, so nobody has played."""
        deal = self.playing.deal
        faces = [card.reading for card in self._tabletop.cards.values() if card.face_up]
        if self.blind or not faces or not (trick := {label for _, label in deal.match.view().trick}):
            return False
        lying = {face.card.label if face and face.card else None for face in faces}
        return lying == trick

    def _stop_setting_up(self) -> None:
        if self.setting_up:
            self._setting_up_until = None
            if self._break:
                self._break = Break()
            self._changed()

    def _second_look(self, jpeg: bytes, card: Card) -> bool:
        """In a strange deck, even a card that reads clearly may be another."""
        return self._read_again is not None and not self.strange_deck and self._read_again(jpeg, card)

    def _hear(self, roll_call: RollCall, reach: Paused) -> None:
        self._changed()
        if seating := roll_call.hear(reach):
            self.seat(roll_call.names, seating)

    def _follow(self) -> None:
        log = self.playing
        self._dealt_in = log.deal.match.round.seated
        self._changed()
        if log.header.game.moves:
            seating = seating_for(log.deal.match, self._preferences)
            self._follower = Follower(log, seating, self._read_again and self._second_look, self._rematch)
            if self._tabletop.cards:
                self._follower.see(self._tabletop.as_found(self.clock()))


def _is_of_a_face(observation: Observation) -> bool:
    return isinstance(observation, Laid | Moved | Turned | Reread) and observation.card.face_up
