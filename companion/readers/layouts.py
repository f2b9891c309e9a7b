"""The reader for each way of laying out a game."""

from companion.readers.pairs.reader import PairsReader
from companion.readers.reader import Reader
from companion.readers.seating import Seating
from companion.readers.slots.reader import SlotsReader
from companion.readers.tricks.reader import TricksReader
from companion.rules.game import Layout

_READERS: dict[Layout, type[Reader]] = {"tricks": TricksReader, "pairs": PairsReader, "slots": SlotsReader}


def reader_for(layout: Layout, seating: Seating) -> Reader:
    return _READERS[layout](seating)
