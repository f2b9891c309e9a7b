"""A few seconds of Dutch: a snap races a discard."""

from dataclasses import replace

from companion.cards import DECK
from companion.rules.events import SLOTS, Event, Reading
from companion.rules.header import make_header
from companion.rules.match import Match
from companion.sim.moves import mess
from companion.sim.moves.acting import Actors
from companion.sim.moves.director import set_table
from companion.sim.moves.script import Cue
from companion.sim.moves.stage import Stage
from companion.sim.scene import Scene
from companion.sim.setting import Staging

AFTERWARDS = 0.6  # seconds of still table once both arms have gone


def snap_race(gap: float, staging: Staging, players: int = 4, *, whole_turn: bool = False) -> Scene:
    """Two cards land on the discards `gap` seconds apart. The seed decides whether the snap is the late one.

    The camera starts with the cards dealt. Unless it sees the `whole_turn`, one has been turned up and the
    discarder's has been drawn. The scene's last two events are the truth.
    """
    header = make_header("dutch", players)
    setting, places = set_table(header, staging)
    stage = Stage(setting)
    random, actors = stage.random, Actors(stage, header.game, places)
    top = random.choice(DECK)
    snapped = random.choice([card for card in DECK if card.rank == top.rank and card != top])
    discarded = random.choice([card for card in DECK if card.rank != top.rank])
    snapper, slot = random.randrange(1, players), random.randrange(len(SLOTS))

    mess.lay_clutter(stage)
    actors.deal(Match(header).round, seen=False)
    before = [
        Cue(event, header.game.moves[event.verb].transfers)
        for event in (Event("up", cards=(Reading(top),)), Event("draw", 0))
    ]
    if whole_turn:
        actors.act_out(before)
    else:
        actors.pile.find(top)
    mess.meanwhile(stage)
    racers = [
        Event("snap", snapper, (Reading(snapped),), SLOTS[slot]),
        Event("discard", 0, (Reading(discarded),)),
    ]
    random.shuffle(racers)
    cues = [
        Cue(replace(event, time=place * gap), header.game.moves[event.verb].transfers)
        for place, event in enumerate(racers)
    ]
    actors.race(cues)
    stage.settle()
    stage.now += AFTERWARDS

    events = tuple(replace(cue.event, time=cue.time) for cue in (*before, *cues))
    return Scene(header, setting, stage.cut(), events)
