from dataclasses import replace

import pytest

from companion.cards import Card
from companion.devices.buzzer import Sound
from companion.gestures import Laid
from companion.kiosk.kiosk import GUARD_S
from companion.kiosk.pages.table import QUESTION_TURNS
from companion.kiosk.session import FORGOTTEN_S, TURN_S
from companion.sim.scene import enact_record
from companion.sim.setting import Staging
from tests.kiosk.box import NAMES

TO_THE_FOUL = "p3 play 4D; clear; p2 play 4S"
UPHOLD = 4


@pytest.mark.parametrize(
    ("labels", "ending"),
    [
        (("Undo", "Undo"), "p1 play 2D"),
        (("Fix", "Player", "Chitra"), "p3 play KD"),
        (("Fix", "Foul", "Report"), "p2 foul false-strike"),
        (("Undo", "Misdeal", "Redeal"), "round dealer=p3"),
    ],
    ids=["undo", "wrong player", "report a foul", "misdeal"],
)
def test_a_correction_is_done_in_three_presses(kazhuta, labels, ending):
    kazhuta.tap(*labels)
    assert kazhuta.presses <= 3
    assert kazhuta.played.endswith(ending)
    assert kazhuta.offers("Menu")


def test_a_pause_takes_two_presses(kazhuta):
    kazhuta.tap("Menu", "OK")
    assert kazhuta.shows("Paused")


def test_a_card_that_was_the_cameras_second_guess_is_put_right_in_three_presses(box):
    box.start("kazhuta")
    scene = enact_record(f"game: kazhuta\nplayers: {NAMES}\n\np1 play AS\np2 play 6S", Staging(deal=False))
    for gesture in scene.gestures():
        if isinstance(gesture, Laid):
            reading = replace(gesture.card.reading, runner_up=Card.parse("9S"))
            gesture = replace(gesture, card=replace(gesture.card, reading=reading))
        box.sees(gesture)
    box.do(lambda umpire: umpire.finish())
    box.tap("Fix", "Card", "OK")
    assert (box.presses, box.played) == (3, "p1 play AS; p2 play 9S")


def test_any_other_card_is_reached_by_rank_and_suit(kazhuta):
    kazhuta.tap("Fix", "Card", "Rank", "Suit", "OK")
    assert kazhuta.played.endswith("p2 play AC")


def test_a_foul_is_dismissed_in_one_press(kazhuta):
    kazhuta.moves(TO_THE_FOUL)
    assert kazhuta.shows("False strike")
    assert kazhuta.shows("Biju struck on ♠ but had 4♠")
    assert kazhuta.panel.sounds[-1] is Sound.FOUL
    kazhuta.tap("Dismiss")
    assert kazhuta.presses == 1
    assert kazhuta.shows("Chitra")
    assert kazhuta.scores["Biju"] == 0


def test_a_foul_that_rests_on_an_earlier_misread_is_put_right_from_its_proof(kazhuta):
    kazhuta.moves(TO_THE_FOUL)
    kazhuta.tap("Fix")
    kazhuta.pick("Biju played 4♠")
    kazhuta.tap("Card", "Suit", "Suit", "Suit", "OK")
    assert kazhuta.match.fouls == ()
    assert kazhuta.played.endswith("p2 play 4C")


def test_a_press_meant_for_the_screen_before_does_not_uphold(kazhuta):
    kazhuta.tap("Menu")
    kazhuta.moves(TO_THE_FOUL)
    kazhuta.wait(GUARD_S / 2)
    kazhuta.press(UPHOLD)
    assert kazhuta.offers("Uphold")
    kazhuta.wait(GUARD_S)
    kazhuta.press(UPHOLD)
    assert kazhuta.shows("Biju is the Kazhuta")


def test_a_double_press_does_not_judge_the_next_foul(box):
    box.start("dutch")
    box.moves("up 7H; p1 draw; p1 discard 10C; p3 snap 1 5D; p2 snap 1 6D")
    box.tap("Uphold")
    box.press(UPHOLD)
    assert [foul.state for foul in box.match.fouls] == ["upheld", "waiting"]


def test_a_correction_stays_on_its_move_while_play_goes_on(kazhuta):
    kazhuta.tap("Fix", "Card", "Rank")
    kazhuta.moves("p3 play 4D")
    kazhuta.tap("OK")
    assert kazhuta.played.endswith("p2 play AD; p3 play 4D")


def test_a_correction_that_a_phone_has_overtaken_changes_nothing(kazhuta):
    kazhuta.tap("Fix", "Card", "Rank")
    event = kazhuta.match.events[-1]
    kazhuta.do(lambda umpire: umpire.desk.change_card(event.id, event.version, Card.parse("QD")))
    kazhuta.tap("OK")
    assert kazhuta.shows("nothing was done")
    assert kazhuta.played.endswith("p2 play QD")


def test_a_shown_hand_can_lose_a_card_that_was_never_there(box):
    box.start("kabloosh")
    box.moves("p1 draw; p1 discard 4H; p1 show AS 2S 3S 4S 9S")
    box.tap("Nobody", "Fix", "Card", "Other")
    box.pick("No 9♠")
    assert box.played.endswith("p1 show AS 2S 3S 4S")


def test_cards_that_have_left_the_table_are_not_named(kazhuta):
    kazhuta.tap("Menu")
    kazhuta.pick("Round", "Fix an earlier move")
    assert not kazhuta.shows("5♥")
    kazhuta.pick("Biju played a card")
    kazhuta.tap("Card", "OK")
    assert "p2 play AS" in kazhuta.played  # the picker did not start on the hidden card


def test_a_question_steps_aside_and_can_be_answered_later(kazhuta):
    kazhuta.moves(TO_THE_FOUL + "?")
    assert kazhuta.shows("Is that right?")
    assert kazhuta.shows("Chitra to play ♠")
    assert list(kazhuta.panel.sounds) == [Sound.QUESTION]
    kazhuta.wait(QUESTION_TURNS * TURN_S)
    assert kazhuta.offers("Undo")
    kazhuta.tap("Menu")
    kazhuta.pick("Questions")
    kazhuta.tap("Yes")
    assert kazhuta.offers("Uphold")


def test_a_forgotten_menu_gives_way_to_the_match(kazhuta):
    kazhuta.tap("Scores")
    kazhuta.wait(FORGOTTEN_S + 1)
    assert kazhuta.shows("to play ♦")


def test_scores_are_kept_with_no_camera(box):
    box.start("kazhuta")
    box.tap("Scores")
    box.pick("Biju")
    box.tap("+1", "+1", "+1", "-1", "OK", "Back", "Menu")
    box.pick("Round", "Next round")
    box.tap("Next")
    assert box.scores == {"Anu": 0, "Biju": 2, "Chitra": 0}
    assert box.shows("Anu")
    assert box.shows("deals")
