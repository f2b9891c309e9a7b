"""A few seconds of Dutch: a snap races a discard."""

from dataclasses import replace

from companion.cards import DECK
from companion.rules.events import SLOTS, Event, Reading
from companion.rules.header import make_header
from companion.sim.moves import mess
from companion.sim.moves.director import set_table
from companion.sim.moves.piles import Piles
from companion.sim.moves.stage import Stage
from companion.sim.scene import Scene
from companion.sim.setting import Staging

AFTERWARDS = 0.6  # seconds of still table once both arms have gone


def snap_race(gap: float, staging: Staging, players: int = 4) -> Scene:
    """Two cards land on the discards `gap` seconds apart. The seed decides whether the snap is the late one.

    The camera starts with the cards dealt, one turned up, and the discarder's card drawn.
    The scene's two `landings` are the truth.
    """
    header = make_header("dutch", players)
    setting, places = set_table(header, staging)
    stage = Stage(setting)
    random, table = stage.random, Piles(stage, places, len(DECK))
    top = random.choice(DECK)
    snapped = random.choice([card for card in DECK if card.rank == top.rank and card != top])
    discarded = random.choice([card for card in DECK if card.rank != top.rank])
    snapper, slot = random.randrange(1, players), random.randrange(len(SLOTS))

    mess.lay_clutter(stage)
    table.deal(players - 1, seen=False)
    table.find_up(top)
    mess.meanwhile(stage)
    snapping = table.ready_snap(snapper, slot, snapped)
    stage.now = snapping.time - 0.1
    racers = [
        (snapping, Event("snap", snapper, (Reading(snapped),), SLOTS[slot])),
        (table.ready_discard(0, discarded), Event("discard", 0, (Reading(discarded),))),
    ]
    random.shuffle(racers)
    times = table.race([hand for hand, _ in racers], [gap])
    stage.settle()
    stage.now += AFTERWARDS

    before = Event("up", cards=(Reading(top),), time=0), Event("draw", 0, time=0)
    raced = (replace(event, time=time) for (_, event), time in zip(racers, times, strict=True))
    return Scene(header, setting, stage.cut(), (*before, *raced))
