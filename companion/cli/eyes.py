"""The recogniser in use, which changes when another deck is chosen."""

from collections.abc import Callable
from pathlib import Path

from companion.cards import Card
from companion.errors import CompanionError
from companion.frames import Frame
from companion.tracking.aim import Aim, Viewfinder
from companion.tracking.evidence import read_again
from companion.tracking.tracker import Tracker
from companion.vision.decks import load_deck
from companion.vision.people import PeopleFinder
from companion.vision.recogniser import Recogniser


class Eyes:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.deck: str | None = None
        self.troubles: tuple[str, ...] = ()
        self.on_choice: list[Callable[[str | None], None]] = []
        self.viewfinder = Viewfinder()  # to be shown every frame
        self._recogniser, self._people = Recogniser(), PeopleFinder()

    def choose(self, deck: str | None) -> None:
        if deck or self.deck:
            self._recogniser = Recogniser(deck=load_deck(deck, self.folder) if deck else None)
        self.deck, self.troubles = deck, ()
        for listener in self.on_choice:
            listener(deck)

    def recall(self, deck: str | None) -> None:
        """A remembered deck that has gone missing must not stop the evening."""
        try:
            self.choose(deck)
        except CompanionError as error:
            self.troubles = (error.text,)

    def new_table(self) -> Tracker:
        return Tracker(self._recogniser, self._people)

    def read_again(self, jpeg: bytes, card: Card) -> bool:
        return read_again(self._recogniser, jpeg, card)

    def aim(self, frame: Frame) -> Aim:
        return self.viewfinder.verdict(self._recogniser, frame)
