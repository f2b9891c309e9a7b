from dataclasses import replace

from benchmarks.races import CAMERAS, GAP_S, thrown, watched_record
from companion.sim.race import snap_race
from companion.vision.recogniser import Recogniser


def test_a_snap_that_is_covered_squarely_is_no_misreading_of_the_card_that_covers_it():
    scene = snap_race(GAP_S, replace(CAMERAS["30 frames a second"], seed=72_014))
    assert thrown(watched_record(scene, Recogniser())) == thrown(scene.record)
