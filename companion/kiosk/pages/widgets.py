"""Pages that many menus are built from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from string import ascii_uppercase

from companion.kiosk.drawing import forms
from companion.kiosk.drawing.canvas import BUTTONS, LABEL_WIDTH
from companion.kiosk.drawing.lettering import SMALL, shorten
from companion.kiosk.session import Action, Key, Page, Screen, Session, padded

_SPACE, _DONE = "spc", "OK"
_KEYBOARD = (*ascii_uppercase, _SPACE, _DONE)
_LETTERS = "ABC"
_LONGEST_PAGED = 9
_LONGEST_NAME = 16
_TYPING_S = 120.0


@dataclass(frozen=True)
class Item:
    label: str
    act: Action
    value: str = ""


@dataclass
class Menu:
    """`items` is asked at each redraw, so the list follows whatever a phone or the camera changes."""

    session: Session
    title: str
    items: Callable[[], Sequence[Item]]
    verb: str = "OK"
    cursor: int = 0

    def __call__(self) -> Screen:
        if not (items := self.items()):
            return notice(self.session, self.title, "Nothing here yet")()
        self.cursor %= len(items)
        body = forms.listing(self.title, [(item.label, item.value) for item in items], self.cursor)
        up, down = Key("▲", partial(self._move, -1)), Key("▼", partial(self._move, 1))
        return Screen(body, (self.session.back_key, up, down, Key(self.verb, items[self.cursor].act)))

    def _move(self, step: int) -> None:
        self.cursor += step


def notice(session: Session, title: str, text: str) -> Page:
    return lambda: Screen(forms.message(title, text, session.turn), (session.back_key, None, None, None))


def confirm(session: Session, title: str, text: str, verb: str, act: Action) -> Page:
    """The verb is not on the button that chose it, so a double press does nothing."""
    keys = session.back_key, None, Key(verb, session.closer(act)), None
    return lambda: Screen(forms.message(title, text, session.turn), keys)


def choose(session: Session, title: str, text: str, items: Sequence[Item]) -> Page:
    """The likeliest answers get a button each, and Other brings the next. A long list ends in a menu."""
    direct = items if len(items) < BUTTONS else items[: BUTTONS - 2]
    rest = items[len(direct) :]
    labels = [item.label for item in direct]
    lettered = not _fit_the_buttons(labels, [item.label for item in items])
    keys = [Key(_LETTERS[place] if lettered else item.label, item.act) for place, item in enumerate(direct)]
    if len(rest) > _LONGEST_PAGED:
        keys.append(Key("Other", session.opener(Menu, title or text, lambda: rest)))
    elif rest:
        keys.append(Key("Other", session.opener(choose, title, text, rest)))

    def screen() -> Screen:
        if lettered:
            body = forms.legend(title or text, list(zip(_LETTERS, labels, strict=False)))
        else:
            body = forms.message(title if text else "", text or title, session.turn)
        return Screen(body, padded([session.back_key, *keys]), engrossing=True)

    return screen


def _fit_the_buttons(labels: Sequence[str], among: Sequence[str]) -> bool:
    """One word may be cut short, so long as it can still be told from the rest."""
    cut = {label: shorten(label, SMALL, LABEL_WIDTH) for label in among}
    distinct = all([*cut.values()].count(cut[label]) == 1 for label in labels)
    return distinct and all(cut[label] == label or " " not in label for label in labels)


@dataclass
class Keyboard:
    session: Session
    entered: Callable[[str], None]
    typed: str = ""
    cursor: int = 0

    def __call__(self) -> Screen:
        key = _KEYBOARD[self.cursor]
        keys = (
            Key("Delete", self._delete) if self.typed else self.session.back_key,
            Key("▼", self._down),
            Key("▶", self._along),
            Key("Done", lambda: self.entered(self.typed.title()))
            if key == _DONE
            else Key("Add", partial(self._add, " " if key == _SPACE else key)),
        )
        body = forms.keyboard(self.typed.title(), _KEYBOARD, self.cursor)
        return Screen(body, keys, stays_s=_TYPING_S, engrossing=True)

    def _delete(self) -> None:
        self.typed = self.typed[:-1]

    def _down(self) -> None:
        self.cursor = (self.cursor + forms.KEYBOARD_COLUMNS) % len(_KEYBOARD)

    def _along(self) -> None:
        column = self.cursor % forms.KEYBOARD_COLUMNS
        self.cursor += (column + 1) % forms.KEYBOARD_COLUMNS - column

    def _add(self, letter: str) -> None:
        self.typed = (self.typed + letter)[:_LONGEST_NAME]
