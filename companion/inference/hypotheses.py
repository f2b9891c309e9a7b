"""One account of a round so far: its moves, the state that they lead to, and the fouls among them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from companion.cards import Card
from companion.inference.clues import Clue
from companion.rules.events import Event
from companion.rules.game import Transfer
from companion.rules.state import Outcome, State

StepKey: TypeAlias = tuple[int, int]  # its clue's key, and 0 or else its number among the unseen moves
Signature: TypeAlias = tuple[str, int | None, tuple[int, ...]]

NO_TRANSFER = Transfer("hand", "hand", cards=0)
SNAP = Transfer("slot", "pile", face_up=True)
TAKE = Transfer("pile", "hand")


def signature(move: Event) -> Signature:
    """What a state's list of legal moves fixes."""
    others = tuple(sorted({target.seat for target in move.targets})) if move.targets else ()
    return move.verb, move.seat, others


class Position:
    """A state, and as many of its legal moves as have been wanted."""

    __slots__ = ("_legal", "_unlisted", "state")

    def __init__(self, state: State) -> None:
        self.state = state
        self._legal: dict[Signature, Event] = {}
        self._unlisted = state.moves()

    @property
    def legal(self) -> dict[Signature, Event]:
        self._legal.update((signature(move), move) for move in self._unlisted)
        return self._legal

    def transfer(self, verb: str) -> Transfer:
        """The first that such a move makes."""
        kind = self.state.setup.game.moves.get(verb)
        return kind.transfers[0] if kind and kind.transfers else NO_TRANSFER

    def sweeps(self, verb: str) -> bool:
        transfer = self.transfer(verb)
        return transfer.source == "pile" and transfer.cards is None and transfer.target != "deck"

    def is_a_snap(self, verb: str) -> bool:
        kind = self.state.setup.game.moves.get(verb)
        return kind is not None and kind.transfers == (SNAP,)

    def is_due(self, move: Event) -> bool:
        """A record may leave out the sweep before a lead, but here it is a move like any other."""
        game, wanted = self.state.setup.game, signature(move)
        if move.verb not in game.moves:
            return True
        while wanted not in self._legal:
            if (due := next(self._unlisted, None)) is None:
                return False
            self._legal[signature(due)] = due
        return not (move.cards and game.layout == "tricks" and self.state.implies_a_sweep(move))

    def clean_outcome(self, move: Event) -> Outcome | None:
        """If the move is due, and the rules have nothing to say of it."""
        outcome = self.state.outcome(move) if self.is_due(move) else None
        return None if outcome is None or outcome.violations or outcome.anomalies else outcome


@dataclass(slots=True, eq=False)
class Step:
    """A link in a chain, so that hypotheses share their past."""

    previous: "Step | None"
    key: StepKey
    clue: Clue
    move: Event
    before: Position
    clean: bool = True  # it was due, and the rules had nothing to say of it
    enforced: bool = False  # it is a foul, with its consequence

    @property
    def seen(self) -> bool:
        return self.key[1] == 0

    @property
    def is_forced(self) -> bool:
        """Whether it showed a card that no other seat could have."""
        seats = {seat for verb, seat, _ in self.before.legal if verb == self.move.verb}
        return bool(self.move.cards) and self.move.seat is not None and seats == {self.move.seat}

    def back(self) -> Iterator["Step"]:
        """This one, and each before it."""
        step: Step | None = self
        while step:
            yield step
            step = step.previous


class Sequel(Enum):
    """What the table did about a foul."""

    WAITING = auto()
    PUT_RIGHT = auto()
    PASSED = auto()  # play went on without the move, or with the foul's consequence
    PLAYED_ON = auto()


class Charge(NamedTuple):
    """A foul that a hypothesis holds."""

    key: StepKey
    seat: int
    kind: str
    move: Event
    sequel: Sequel
    since: float  # when the last sign of it was seen
    cites: tuple[int, ...]  # the earlier clues that prove it

    @property
    def name(self) -> tuple[StepKey, int, str]:
        return self.key, self.seat, self.kind

    @property
    def time(self) -> float:
        return self.move.time or 0.0


class Hypothesis(NamedTuple):
    cost: float
    position: Position
    last: Step | None = None
    lying: tuple[int, ...] = ()  # the clues whose faces are on the pile, lowest first
    charges: tuple[Charge, ...] = ()
    dealt_at: Clue | None = None  # the first of a new round, whose deal was not seen
    misread: tuple[tuple[int, Card], ...] = ()  # each clue that it takes for another card, and that card
    taken: tuple[int, ...] = ()  # the seats whose hands it assumes to have been taken

    @property
    def state(self) -> State:
        return self.position.state

    @property
    def waiting(self) -> list[Charge]:
        return [charge for charge in self.charges if charge.sequel is Sequel.WAITING]

    def back(self) -> Iterable[Step]:
        return self.last.back() if self.last else ()

    def paying(self, cost: float) -> "Hypothesis":
        return Hypothesis(self.cost + cost, *self[1:]) if cost else self


class Deferred(NamedTuple):
    """Hypotheses that cost at least so much, and so are worked out only if nothing cheaper will do."""

    cost: float
    find: Callable[[], Iterable["Hypothesis | Deferred"]]


Lead: TypeAlias = Hypothesis | Deferred
