"""The front of the box. It lives on the loop's thread, and no call blocks."""

import time
from collections.abc import Callable
from functools import partial

from companion.devices.buttons import Press
from companion.devices.buzzer import Sound
from companion.devices.panel import Panel
from companion.errors import CompanionError
from companion.kiosk.chirps import chirp
from companion.kiosk.drawing.canvas import labelled
from companion.kiosk.pages.box import SwitchOff
from companion.kiosk.pages.table import broken, table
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
        self._screen = broken(self._session)
        self._page: Page | None = None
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
        screen, session = self._screen, self._session
        if screen.due:
            self._attempt(screen.due)
        elif self._forgotten:
            session.pages.clear()
        elif self._turn == session.turn and not (screen.live and self._clock() - self._drawn_at >= _LIVE_S):
            return
        self._redraw()

    @property
    def _turn(self) -> int:
        return int((self._clock() - self._since) / TURN_S)

    @property
    def _forgotten(self) -> bool:
        """Whether a menu has been left open. With no match for it to hide, there is less hurry."""
        patience = max(self._screen.stays_s, 0 if self._session.view.match else DIM_S)
        return bool(self._session.pages) and self._clock() - max(self._pressed_at, self._since) > patience

    def _redraw(self) -> None:
        try:
            self._advance()
        except Exception:  # the loop reports it, but the display must not be left frozen
            self._session.pages.clear()
            self._screen = broken(self._session)
            raise
        finally:
            self._drawn_at = self._clock()
            display, idle = self._panel.display, self._drawn_at - self._stirred_at
            display.show(wandered(labelled(self._screen.body, self.labels), self._drawn_at))
            display.dim(idle >= DIM_S)
            display.sleep(idle >= SLEEP_S)

    def _advance(self) -> None:
        session, before = self._session, self._screen
        session.follow_match()
        session.turn = self._turn
        self._screen = self._compose()
        page = session.pages[-1] if session.pages else None
        if page is self._page and self._screen.subject == before.subject:
            return
        self._page, self._since = page, self._clock()
        if session.turn:
            session.turn = 0
            self._screen = self._compose()
        if before.left:
            before.left()

    def _compose(self) -> Screen:
        session = self._session
        if not session.pages:
            return table(session)
        try:
            return session.pages[-1]()
        except CompanionError as error:
            session.pages[-1] = _apology(session, error)
            return session.pages[-1]()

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
