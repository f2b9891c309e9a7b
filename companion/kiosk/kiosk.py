"""The front of the box. It lives on the loop's thread, and no call blocks."""

import time
from collections.abc import Callable, Hashable
from functools import partial

from companion.devices.buttons import Press
from companion.devices.buzzer import Sound
from companion.devices.panel import Panel
from companion.errors import CompanionError
from companion.kiosk.chirps import chirp
from companion.kiosk.drawing.canvas import labelled
from companion.kiosk.pages.box import SwitchOff
from companion.kiosk.pages.table import table
from companion.kiosk.pages.widgets import notice
from companion.kiosk.rest import DIM_S, SLEEP_S, wandered
from companion.kiosk.services import Services
from companion.kiosk.session import TURN_S, Action, Page, Screen, Session
from companion.umpire.umpire import Umpire
from companion.umpire.view import View

GUARD_S = 0.8  # a finger that lands sooner was already on its way to the screen before
_LIVE_S = 0.2


class Kiosk:
    def __init__(
        self,
        umpire: Umpire,
        panel: Panel,
        services: Services | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._panel, self._clock = panel, clock
        self._session = Session(umpire, services or Services(), clock)
        self._heard = umpire.view
        self._screen: Screen = table(self._session)
        self._showing: tuple[Page | None, Hashable] | None = None
        self._since = self._drawn_at = self._pressed_at = self._stirred_at = clock()
        self._redraw()

    @property
    def labels(self) -> tuple[str, ...]:
        """What the four buttons say now."""
        return tuple(key.label if key else "" for key in self._screen.keys)

    def show(self, view: View) -> None:
        before, self._heard = self._heard, view
        if view.match != before.match or view.reaching or set(view.troubles) - set(before.troubles):
            self._stirred_at = self._clock()
        self._session.troubles = view.troubles
        if sound := chirp(before, view):
            self._play(sound)
        if sound is Sound.FOUL and not self._screen.engrossing:
            self._session.pages.clear()
        self._redraw()

    def press(self, press: Press) -> None:
        """It acts on the screen that was showing, whatever has happened since."""
        now, session = self._clock(), self._session
        asleep = now - self._stirred_at >= SLEEP_S
        self._pressed_at = self._stirred_at = now
        key = self._screen.keys[press.button - 1]
        if press.held and session.services.power_off:
            self._attempt(session.opener(SwitchOff, partial(self._is_down, press.button)))
        elif key and not (press.held or asleep or (key.weighty and now - self._since < GUARD_S)):
            self._play(Sound.CLICK)
            self._attempt(key.act)
        self._redraw()

    def beat(self) -> None:
        now, match = self._clock(), self._session.view.match
        if self._screen.due:
            self._attempt(self._screen.due)
        elif (
            match and self._session.pages and now - max(self._pressed_at, self._since) > self._screen.stays_s
        ):
            self._session.pages.clear()
        elif self._turn == self._session.turn and not (self._screen.live and now - self._drawn_at >= _LIVE_S):
            return
        self._redraw()

    @property
    def _turn(self) -> int:
        return int((self._clock() - self._since) / TURN_S)

    def _redraw(self) -> None:
        session, before = self._session, self._screen
        session.follow_match()
        session.turn = self._turn
        screen = self._compose()
        showing = session.pages[-1] if session.pages else None, screen.subject
        if not self._is_showing(*showing):
            self._showing, self._since = showing, self._clock()
            if session.turn:
                session.turn = 0
                screen = self._compose()
            if before.left:
                before.left()
        self._screen, self._drawn_at = screen, self._clock()
        display, idle = self._panel.display, self._drawn_at - self._stirred_at
        display.show(wandered(labelled(screen.body, self.labels), self._drawn_at))
        display.dim(idle >= DIM_S)
        display.sleep(idle >= SLEEP_S)

    def _is_showing(self, page: Page | None, subject: Hashable) -> bool:
        return self._showing is not None and self._showing[0] is page and self._showing[1] == subject

    def _compose(self) -> Screen:
        session = self._session
        if not session.pages:
            return table(session)
        try:
            return session.pages[-1]()
        except CompanionError as error:
            session.pages[-1] = _apology(session, error)
            return session.pages[-1]()
        except Exception:
            session.pages.clear()  # or a page that cannot be drawn would freeze the display
            raise

    def _attempt(self, act: Action) -> None:
        try:
            act()
        except CompanionError as error:
            self._session.open(_apology(self._session, error))

    def _is_down(self, button: int) -> bool:
        switch = self._panel.buttons.switches.get(button)
        return bool(switch and switch.is_pressed)

    def _play(self, sound: Sound) -> None:
        if not self._session.view.muted:
            self._panel.play(sound)


def _apology(session: Session, error: CompanionError) -> Page:
    text = str(error)
    return notice(session, "", text[:1].upper() + text[1:])
