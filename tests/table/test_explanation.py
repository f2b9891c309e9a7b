"""On a tidy pile one white card looks like another, so the names that were read must say what changed."""

from dataclasses import replace

import pytest

from companion.cards import Card
from companion.devices.camera import make_frame
from companion.frames import Reading
from companion.table.changes import Explanation
from companion.table.found import Found, Mark
from companion.table.grip import Change, Grip
from companion.table.layout import Layout
from companion.table.patches import Patch
from companion.table.scene import Scene
from companion.table.shapes import Quad, mask_of
from tests.table.puppets import MIDDLE, WIDTH, cloth, paint

SCALE = 4  # from the puppets' pictures to the working one
UP = -17.5j


def found(name, aside=0, indices=2, sure=True):
    """One that shows both indices shows its outline too."""
    centre = (MIDDLE + aside) / SCALE
    reading = Reading(Card.parse(name), 0.99 if sure else 0.6, sure=sure)
    marks = tuple(Mark(reading, centre + end * (-9 - 12j), -1j * end, 6) for end in (1, -1)[:indices])
    return Found(Quad.upright(centre, UP), True, marks, outlined=float(indices == 2))


def frame(time, pile):
    picture = cloth((70, 110, 50)).copy()
    for name, aside, *_ in pile:
        paint(picture, name, MIDDLE + aside)
    return make_frame(time, picture)


def changes(before, after, seen, *, free=True):
    scene, layout = Scene(frame(0, before)), Layout()
    layout.begin(Scene(frame(0, [])).table)
    for number, card in enumerate(before):
        layout.add(found(*card), Scene(frame(0, before[:number])).table)
    for tick in range(1, 5):
        scene.see(frame(tick / 15, after))
    area = mask_of([found("AS").quad.grown(0.3)], scene.table)
    explanation = Explanation(scene, layout, Patch(area, free, False, found("AS").quad.area), seen)
    return [tuple(side and str(side.name) for side in (c.card, c.seen)) for c in explanation.grip.done]


def test_a_card_has_gone_when_the_one_beneath_shows_whole():
    pile = [("3D", 0), ("10D", 3)]
    assert changes(pile, pile[:1], [found("3D")]) == [("10D", None)]


def test_a_doubtful_glimpse_of_a_lower_card_does_not_keep_the_top_one_there():
    pile = [("4S", 8), ("5S", 0), ("4C", 8)]
    seen = [found("5S"), found("4C", 8, indices=1, sure=False)]
    assert changes(pile, pile[:2], seen) == [("4C", None)]


def test_a_card_that_looks_like_the_one_beneath_has_covered_the_top_and_not_replaced_it():
    pile = [("KS", 0), ("2H", 0)]
    assert changes(pile, [*pile, ("KC", 0)], [found("KC")]) == [(None, "KC")]


def test_an_index_that_a_new_card_cuts_short_is_no_second_card():
    pile = [("6D", 0)]
    assert changes(pile, [*pile, ("4S", 14)], [found("4S", 14), found("5D", indices=1)]) == [(None, "4S")]


def test_a_doubtful_new_card_is_not_taken_for_one_of_its_rank_deep_in_the_pile():
    pile = [("10S", 0), ("2H", 4), ("KC", -4)]
    assert changes(pile, [*pile, ("10D", 0)], [found("10D", sure=False)]) == [(None, "10D")]


def test_a_sure_new_card_is_not_taken_for_a_doubtful_one_deep_in_the_pile():
    pile = [("8S", 0, 1, False), ("5C", 4), ("9S", -4)]
    new, old_index = found("9H"), found("AS", aside=200, sure=False).marks[0]
    seen = replace(new, marks=(*new.marks, old_index))
    assert changes(pile, [*pile, ("9H", 0)], [seen]) == [(None, "9H")]


def test_a_doubtful_second_name_for_a_new_card_is_no_second_card():
    pile, seen = [("AC", 20)], [found("QD"), found("QH", 3, sure=False)]
    assert changes(pile, [*pile, ("QD", 0)], seen) == [(None, "QD")]


def test_a_joker_on_top_of_a_pile_that_holds_one_is_the_other():
    pile = [("JK", 0), ("2H", 4)]
    assert changes(pile, [*pile, ("JK", 10)], [found("JK", 10)]) == [(None, "JK")]


@pytest.mark.parametrize("pack_has_left", [True, False])
def test_a_card_by_the_edge_is_held_by_what_lies_beside_it_and_not_by_what_has_left(pack_has_left):
    card, pack = ("6H", WIDTH / 2 - 70), ("back", WIDTH / 2 - 10)
    before, after = ([pack], [card]) if pack_has_left else ([], [pack, card])
    scene, layout = Scene(frame(0, before)), Layout()
    layout.begin(Scene(frame(0, [])).table)
    for tick in range(1, 20):
        scene.see(frame(tick / 15, after))
    seen = found(*card)
    patch = Patch(mask_of([seen.quad.grown(0.1)], scene.table), False, True, seen.quad.area)
    assert bool(Grip(scene, layout, patch, [Change(seen, None)], []).done) == pack_has_left
