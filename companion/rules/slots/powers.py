"""The looks, swaps, trades and extra draws that discards have earned."""

from typing import Literal, TypeAlias

from companion.rules.round import State

Power: TypeAlias = Literal["look", "swap", "trade", "draw"]


class Powers(State):
    def __init__(self) -> None:
        self._left: dict[tuple[int, Power], int] = {}
        self.unsure: dict[
            int, tuple[int, ...]
        ] = {}  # by seat, the events that may have left it another power
        self.unseen: set[int] = set()  # seats whose discard was missed, and may have been anything

    def left(self, seat: int, power: Power) -> int:
        return self._left.get((seat, power), 0)

    def holders(self, power: Power) -> list[int]:
        return [seat for (seat, held), left in self._left.items() if held == power and left]

    def grant(self, seat: int, power: Power, times: int) -> None:
        self._left[seat, power] = self.left(seat, power) + times

    def use(self, seat: int, power: Power) -> None:
        self._left[seat, power] = max(self.left(seat, power) - 1, 0)

    def drop(self, seat: int, power: Power) -> None:
        self._left.pop((seat, power), None)

    def suspect(self, seat: int, at: int) -> None:
        self.unsure[seat] = (*self.unsure.get(seat, ()), at)

    def lapse(self, drawer: int) -> None:
        """At a draw or a take, only the drawer's own extra draws are kept."""
        self._left = {key: left for key, left in self._left.items() if key == (drawer, "draw")}
        self.unsure, self.unseen = {}, set()
