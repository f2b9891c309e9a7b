"""The one owner of a table's state, on one thread: gestures and commands go in, and a view comes out."""

import random
from collections.abc import Sequence
from dataclasses import replace

from companion.errors import CompanionError
from companion.frames import Point
from companion.gestures import Gesture, Laid, LostTrack, Paused, Recovered
from companion.readers.seating import Seating
from companion.readers.tabletop import Tabletop
from companion.rules.header import Header, make_header
from companion.store.store import Store
from companion.umpire.book import Book
from companion.umpire.breaks import Break
from companion.umpire.desk import Desk
from companion.umpire.follower import Follower, ReadAgain
from companion.umpire.names import renumbered
from companion.umpire.preferences import Preferences
from companion.umpire.present import present
from companion.umpire.seats import DEALING_CARDS, RollCall, seated_names, seating_for
from companion.umpire.telling import Telling
from companion.umpire.view import Lineup, Manner, View


class Umpire:
    """A match that the store holds unfinished is taken up paused. With no store, nothing is kept.

    At a `live` table, a deal after the last round begins a new match, and `allowances` are made.
    """

    def __init__(
        self, store: Store | None = None, read_again: ReadAgain | None = None, *, live: bool = False
    ) -> None:
        self.store = store or Store.in_memory()
        self.preferences = Preferences(self.store)
        self._read_again, self._live = read_again, live
        self._tabletop = Tabletop()
        self._now = self._origin = 0.0  # the latest frame's time, and the frame time of the match's start
        self._follower: Follower | None = None  # none while paused
        self._break = Break(None)  # the latest
        self._dealt_in: tuple[int, ...] = ()  # the seats that the follower knows of
        self._cards_seen = DEALING_CARDS  # since the match began; one that is taken up may have been dealt
        self._roll_call: RollCall | None = None
        self._blind: str | None = None
        self._view: View | None = None
        self.troubles: tuple[str, ...] = ()
        self._book = self._take_up()
        self._resumed = self._book is not None

    @property
    def view(self) -> View:
        """The same object until something changes."""
        self._view = self._view or self._look()
        return self._view

    @property
    def desk(self) -> Desk:
        """The commands for the match in play."""
        return Desk(self._playing(), self.preferences, self._clock, self._changed)

    def record(self) -> str:
        return self._playing().record()

    def picture(self, event_id: int, place: int) -> bytes | None:
        """A JPEG of an event of the match in play, unless it would show a hidden card."""
        sheet = self._book and self._book.sheet_of(event_id)
        line = sheet and sheet.journal.find(event_id)
        if not (sheet and line and Telling(sheet, self.preferences.manner).may_show(line, place)):
            return None
        return dict(enumerate(sheet.pictures(line))).get(place)

    def see(self, gesture: Gesture) -> None:
        self._now = max(self._now, gesture.time)
        if self._roll_call and self._roll_call.is_ignored(gesture):
            self.resume()
        self._tabletop.see(gesture)
        self._cards_seen += isinstance(gesture, Laid)
        if isinstance(gesture, Laid) and self._cards_seen == DEALING_CARDS:
            self._view = None
        if isinstance(gesture, LostTrack | Recovered):
            self._blind = gesture.cause if isinstance(gesture, LostTrack) else None
            self._view = None
        if self._roll_call and isinstance(gesture, Paused):
            self._hear(self._roll_call, gesture)
        elif self._follower is None:
            forgotten = self._break.forgotten
            self._break.see(gesture)
            self._view = self._view if forgotten == self._break.forgotten else None
        elif self._follower.see(replace(gesture, time=max(gesture.time - self._origin, 0.0))):
            self._changed()

    def tick(self, time: float) -> None:
        """Call it with each frame's time, after that frame's gestures."""
        self._now = time
        if self._follower and self._follower.tick(self._clock()):
            self._changed()

    def finish(self) -> None:
        """Nothing more will be seen."""
        if self._follower and self._follower.finish():
            self._changed()

    def follow_afresh(self) -> None:
        """After a fault in following the table, which may have left the reader in any state."""
        if self._follower:
            self._follower, self._break = None, Break(None)
            self.resume()

    def start(self, header: Header, *, by_lot: bool = False) -> None:
        """Begin a match. The one in play, if any, is ended and kept."""
        with self.store.transaction():
            self.end_match()
            if by_lot:
                header = replace(header, dealer=random.randrange(len(header.players)))
            self._book = Book.begin(self.store, header, self._manner)
            self._book.dealer_known = not by_lot
            self.preferences.remember_lineup(header, header.players)
        self._origin, self.troubles, self._cards_seen = self._now, (), len(self._tabletop.cards)
        self._follow()

    def start_lineup(self, lineup: Lineup, dealer: int | None = None) -> None:
        """Names join the roster, and the first dealer is drawn by lot unless the table names one."""
        header = make_header(lineup.game, renumbered(lineup.players), dealer, lineup.options, live=True)
        with self.store.transaction():
            names = tuple(map(self.preferences.enrol, header.players))
            self.start(replace(header, players=names), by_lot=dealer is None)

    def end_match(self) -> None:
        """A match in which nothing happened is not worth keeping."""
        if book := self._book:
            match = book.sheet.match
            self.preferences.remember_lineup(book.header, seated_names(match))
            if book.sheet.number > 1 or book.sheet.journal.lines:
                book.end()
            else:
                self.store.delete_match(book.id)
        self._book = self._follower = self._roll_call = self._view = None
        self._resumed = False

    def pause(self) -> None:
        sheet = self._playing().sheet
        if self._follower:
            self.finish()
            kept = self._follower if sheet.moves and not self._blind else None
            self._break = Break(kept, backs_matter=sheet.header.game.layout == "slots")
        self._follower = self._roll_call = self._view = None

    def resume(self) -> None:
        book = self._playing()
        if self._follower:
            return
        if self._resumed:
            self._origin, self._resumed = self._now - book.latest_time, False
        self._follower, self._break = self._break.follower, Break(None)
        if self._follower is None:
            with book.writing():
                book.lose_track(self._clock())
            self._follow()
        self._roll_call = None
        self._changed()

    def ask_seats(self) -> None:
        """Each player reaches in once, in playing order. The view says who is next."""
        match = self._playing().sheet.match
        self.pause()
        self._roll_call = RollCall(seated_names(match))

    def place_seats(self, taps: Sequence[Point], aspect: float) -> None:
        """One tap on the camera's picture for each seated player, in playing order."""
        match = self._playing().sheet.match
        if len(taps) != len(match.seated):
            raise CompanionError(f"place all {len(match.seated)} players")
        self._seat(seated_names(match), Seating.from_taps(taps, aspect=aspect))

    def set_manner(self, manner: Manner) -> None:
        self.preferences.manner = manner
        self._view = None

    def set_muted(self, muted: bool) -> None:
        self.preferences.muted = muted
        self._view = None

    def enrol(self, name: str) -> str:
        self._view = None
        return self.preferences.enrol(name)

    def strike_off(self, name: str) -> None:
        """Only from the roster: their matches stay."""
        self.preferences.strike_off(name)
        self._view = None

    def _take_up(self) -> Book | None:
        """A match that cannot be read is closed, and kept, so that the box still starts."""
        if (unfinished := self.store.open_match()) is None:
            return None
        try:
            return Book(self.store, unfinished.id, self._manner)
        except CompanionError:
            self.store.update_match(unfinished.id, open=False)
            self.troubles = ("The last match could not be taken up. Its scores are kept",)
            return None

    def _manner(self) -> Manner:
        return self.preferences.manner

    def _playing(self) -> Book:
        if self._book is None:
            raise CompanionError("no match is being played")
        return self._book

    def _clock(self) -> float:
        if self._resumed:
            return self._playing().latest_time
        return round(self._now - self._origin, 3)

    def _follow(self) -> None:
        book = self._playing()
        self._dealt_in = book.sheet.match.round.seated
        seating = seating_for(book.sheet.match, self.preferences)
        self._follower = Follower(book, seating, self._read_again, self._rematch if self._live else None)
        self._break = Break(None)
        self._roll_call = self._view = None
        if self._tabletop.cards:
            self._follower.see(self._tabletop.as_found(self._clock()))

    def _changed(self) -> None:
        self._view = None
        if self._follower and self._playing().sheet.match.round.seated != self._dealt_in:
            self._follow()
        if self._follower:
            self._follower.check_proofs()  # a correction can bring a foul, too

    def _seat(self, names: Sequence[str], seating: Seating) -> None:
        self.preferences.remember_seating(names, seating)
        self._view, self._break = None, Break(None)
        if self._follower:
            self._follow()

    def _hear(self, roll_call: RollCall, reach: Paused) -> None:
        self._view = None
        if seating := roll_call.hear(reach):
            self._seat(roll_call.names, seating)
            self.resume()

    def _rematch(self, dealer: int | None) -> Book | None:
        """A deal after the last round begins a new match, so that the old one's result stands."""
        match = self._playing().sheet.match
        if not match.over:
            return None
        dealer = match.seated.index(dealer) if dealer in match.seated else None
        header = replace(match.header, players=renumbered(seated_names(match)), dealer=dealer)
        self._playing().end()
        self._book = Book.begin(self.store, header, self._manner)
        return self._book

    def _look(self) -> View:
        preferences, match = self.preferences, None
        if book := self._book:
            seats_set = None not in preferences.bearings(seated_names(book.sheet.match))
            paused = self._follower is None
            match = present(
                book, preferences.manner, paused=paused, resumed=self._resumed, seats_set=seats_set
            )
            undealt = self._cards_seen < DEALING_CARDS and match.deal == 1 and not match.started
            match = replace(match, undealt=undealt, unwatched=paused and self._break.forgotten)
        return View(
            manner=preferences.manner,
            muted=preferences.muted,
            roster=preferences.roster,
            last_lineup=preferences.last_lineup,
            match=match,
            reaching=self._roll_call.next if self._roll_call else None,
            blind=self._blind,
        )
