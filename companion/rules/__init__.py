"""The rules of every game, as a pure fold over events. It needs no camera, and reads no file or clock."""

from companion.rules.events import Event, Reading, Target
from companion.rules.header import Header, make_header
from companion.rules.match import Match, referee
from companion.rules.notation import format_event, parse_event
from companion.rules.record import Record, RecordError, read_record, write_record
from companion.rules.rulings import Doubt, Foul, RoundResult

__all__ = [
    "Doubt",
    "Event",
    "Foul",
    "Header",
    "Match",
    "Reading",
    "Record",
    "RecordError",
    "RoundResult",
    "Target",
    "format_event",
    "make_header",
    "parse_event",
    "read_record",
    "referee",
    "write_record",
]
