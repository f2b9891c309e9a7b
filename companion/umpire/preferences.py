"""What the box remembers from one evening to the next."""

from collections.abc import Sequence

from companion.errors import CompanionError
from companion.readers.seating import Seating
from companion.rules.header import Header, read_name
from companion.rules.words import fold
from companion.store.store import Store
from companion.umpire.names import is_nameless, renumbered
from companion.umpire.view import Lineup, Manner

MAX_ROSTER = 100


class Preferences:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.last_seated: tuple[str, ...] = ()  # not stored, as the box and the chairs move between evenings

    @property
    def manner(self) -> Manner:
        stored = self._store.preference("manner")
        return Manner(stored) if stored in list(Manner) else Manner.STRICT

    @manner.setter
    def manner(self, manner: Manner) -> None:
        self._store.set_preference("manner", manner.value)

    @property
    def muted(self) -> bool:
        return bool(self._store.preference("muted", False))

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._store.set_preference("muted", muted)

    @property
    def deck(self) -> str | None:
        """The taught deck that was last chosen."""
        return self._store.preference("deck") or None

    @deck.setter
    def deck(self, name: str | None) -> None:
        self._store.set_preference("deck", name or "")

    @property
    def roster(self) -> tuple[str, ...]:
        return tuple(self._store.preference("roster", ()))

    def enrol(self, name: str) -> str:
        """The roster's spelling of a name, which is added if it is new."""
        name, roster = read_name(name), self.roster
        if is_nameless(name):
            return name
        if known := next((known for known in roster if fold(known) == fold(name)), None):
            return known
        if len(roster) >= MAX_ROSTER:
            raise CompanionError(f"the roster is full at {MAX_ROSTER} names: take one off first")
        self._store.set_preference("roster", [*roster, name])
        return name

    def strike_off(self, name: str) -> None:
        self._store.set_preference("roster", [known for known in self.roster if fold(known) != fold(name)])

    @property
    def last_lineup(self) -> Lineup | None:
        stored = self._store.preference("lineup")
        return Lineup(stored["game"], tuple(stored["players"]), stored["options"]) if stored else None

    def remember_lineup(self, header: Header, players: Sequence[str]) -> None:
        turned_off = {o.name: False for o in header.game.options if o.on_when_live}
        options = {**turned_off, **header.options}
        self._store.set_preference(
            "lineup", {"game": header.game.name, "players": renumbered(players), "options": options}
        )

    def bearings(self, players: Sequence[str]) -> list[float | None]:
        """Where each of these people sat when the seats were last set, if they were there."""
        places = self._store.preference("seats", {})
        return [places.get(fold(name)) for name in players]

    def remember_seating(self, players: Sequence[str], seating: Seating) -> None:
        self.last_seated = tuple(players)
        self._store.set_preference("seats", dict(zip(map(fold, players), seating.to_json(), strict=True)))
