"""Choosing people from the roster, and changing who is at the table in the middle of a match."""

from collections.abc import Callable, Sequence
from functools import partial

from companion.kiosk.pages.widgets import Item, Keyboard, Menu, confirm
from companion.kiosk.session import Page, Session
from companion.umpire.names import nameless


def pick_name(
    session: Session, title: str, taken: Sequence[str], seat: int, picked: Callable[[str], None]
) -> Page:
    depth = len(session.pages)

    def pick(name: str) -> None:
        name = session.umpire.enrol(name)
        del session.pages[depth:]
        picked(name)

    def items() -> list[Item]:
        return [
            *(Item(name, partial(pick, name)) for name in session.view.roster if name not in taken),
            Item("New name…", session.opener(Keyboard, pick)),
            Item(f"Just {nameless(seat)}", partial(pick, nameless(seat))),
        ]

    return Menu(session, title, items)


def forget_names(session: Session) -> Page:
    def forgetting(name: str) -> Item:
        act = partial(session.umpire.strike_off, name)
        return Item(
            name, session.opener(confirm, f"Forget {name}?", "Their past matches are kept", "Forget", act)
        )

    return Menu(session, "Take off the roster", lambda: [forgetting(name) for name in session.view.roster])


def join(session: Session) -> Page:
    match = session.match

    def place(name: str) -> None:
        desk = session.umpire.desk
        items = [Item(match.names[seat], session.closer(desk.join, name, seat)) for seat in match.seated]
        session.open(Menu(session, f"{name} plays after", lambda: items))

    return pick_name(session, "Who joins?", [match.names[s] for s in match.seated], len(match.names), place)


def leave(session: Session) -> Page:
    def leaving(seat: int) -> Item:
        name, act = session.match.names[seat], partial(session.umpire.desk.leave, seat)
        text = "They are not dealt in again. Their score is kept"
        return Item(name, session.opener(confirm, f"{name} leaves?", text, "Leave", act))

    return Menu(session, "Who leaves?", lambda: [leaving(seat) for seat in session.match.seated])


def dealer(session: Session) -> Page:
    def items() -> list[Item]:
        name_dealer = session.umpire.desk.name_dealer
        return [Item(seat.name, session.closer(name_dealer, seat.seat)) for seat in session.match.round.seats]

    return Menu(session, "Who deals this round?", items)
