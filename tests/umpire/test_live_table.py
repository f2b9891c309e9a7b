"""What people do at a real table, and a record never shows."""

import random
from dataclasses import replace

import pytest

from companion.cards import Card
from companion.inference.seating import Seating
from companion.observations import Arm, Laid, LostTrack, Paused
from companion.rules.header import make_header
from companion.rules.match import referee
from companion.rules.record import read_record
from companion.sim.scene import simulate
from companion.sim.setting import Staging
from companion.umpire import commands
from companion.umpire.seats import seating_for
from companion.umpire.umpire import Umpire
from companion.umpire.view import CameraView, Manner
from tests.umpire.helpers import (
    FALSE_STRIKE,
    did,
    gestures_of,
    moves_of,
    scores_of,
    seated,
    typed,
    watched,
    with_pictures,
)

TWO_TRICKS = "p1 play AS; p2 play 5S; p3 play 9S; clear; p1 play 2D; p2 play 7D; p3 play 3D; clear"


def later(gestures, seconds):
    return [replace(gesture, time=gesture.time + seconds) for gesture in gestures]


def test_a_table_that_ignores_the_lot_out_of_sight_is_neither_accused_nor_misscored(monkeypatch):
    monkeypatch.setattr(random, "randrange", lambda _: 1)
    header = make_header("kazhuta", 5)
    scene, umpire = simulate(header, Staging(seed=1, deal=False)), Umpire(live=True)
    umpire.start(header, by_lot=True)
    match = referee(watched(umpire, scene.gestures()).record())
    assert (match.fouls, match.scores) == ([], referee(scene.record).scores)


def test_a_dealer_whom_the_table_named_is_not_second_guessed():
    umpire = seated("dutch", umpire=Umpire(live=True))
    watched(umpire, gestures_of("up 2C; p2 draw; p2 discard 4H", "dutch"))
    assert umpire.view.match.round.dealer == 2


def test_cards_thrown_in_after_next_are_no_foul():
    umpire = seated(moves=FALSE_STRIKE, umpire=Umpire(live=True))
    umpire.do(commands.next_round())
    thrown = next(
        gesture for gesture in gestures_of("p2 play 9D") if isinstance(gesture, Laid) and gesture.card.face_up
    )
    assert moves_of(watched(umpire, [thrown])).endswith("round")


def test_a_redeal_that_nobody_pressed_for_keeps_the_dealer_and_asks_nothing():
    umpire = seated(moves="p1 play AS; p2 play 5S", umpire=Umpire(live=True))
    match = watched(umpire, later(gestures_of("p3 play AS; p1 play 3S; p2 play 9S; clear"), 60)).view.match
    assert (match.deal, match.round.dealer, match.questions) == (2, 2, ())


def test_a_deal_is_never_stamped_later_than_its_first_card():
    umpire = seated(moves=FALSE_STRIKE)
    umpire.tick(100)
    watched(umpire, later(gestures_of("p3 play AS"), 60))
    *_, deal, card = read_record(umpire.record()).events
    assert (deal.verb, deal.time) == ("round", card.time)


def test_a_card_that_landed_just_before_start_is_kept():
    umpire = Umpire()
    umpire.tick(100)
    assert moves_of(watched(seated(umpire=umpire), gestures_of("p1 play AS"))) == "p1 play AS"


@pytest.mark.parametrize(
    ("meanwhile", "lost"), [([], False), ([LostTrack(20, "a tray")], True), (gestures_of("p1 play AS"), True)]
)
def test_a_pause_loses_track_only_if_something_may_have_been_played(meanwhile, lost):
    umpire = seated(moves="p1 play AS")
    umpire.do(commands.pause())
    watched(umpire, meanwhile).do(commands.resume())
    assert moves_of(umpire).endswith("lost-track") is lost


def test_playing_on_during_a_pause_is_noticed():
    umpire = seated()
    umpire.do(commands.pause())
    assert not umpire.view.match.unwatched
    assert watched(umpire, gestures_of(TWO_TRICKS)).view.match.unwatched


def test_a_round_whose_end_was_missed_is_asked_about_even_once_the_next_has_begun():
    umpire = seated(moves=TWO_TRICKS)
    umpire.do(commands.next_round())
    (question,) = typed(umpire, "p2 play AS").view.match.questions
    umpire.do(commands.answer(question.event.id, question.kind, question.choices.index("Chitra")))
    assert (scores_of(umpire)["Chitra"], umpire.view.match.number, umpire.view.match.questions) == (1, 2, ())
    assert referee(umpire.record()).scores == (0, 0, 1)


def test_a_misdeal_leaves_nothing_to_judge_and_is_undone_in_one():
    umpire = seated()
    umpire.do(commands.set_manner(Manner.GENTLE))
    before = typed(umpire, FALSE_STRIKE).record()
    umpire.do(commands.misdeal())
    assert (umpire.view.match.fouls, umpire.view.match.questions, scores_of(umpire)["Biju"]) == ((), (), 0)
    umpire.do(commands.undo(umpire.view.match.undo.entry))
    assert umpire.record() == before


def test_a_foul_that_was_never_told_is_neither_stored_nor_charged():
    umpire = seated()
    umpire.do(commands.set_manner(Manner.GENTLE))
    typed(umpire, FALSE_STRIKE)
    assert umpire.store.match(1).scores["scores"]["p2"] == 0
    umpire.end_match()
    assert umpire.store.match(1).scores["scores"]["p2"] == 0
    assert not umpire.store.rounds(1)[1]["result"]["finished"]


def test_a_gentle_foul_is_still_told_when_only_the_next_card_shows_that_the_round_ended():
    umpire = seated()
    umpire.do(commands.set_manner(Manner.GENTLE))
    typed(umpire, FALSE_STRIKE).do(commands.next_round())
    assert [foul.state for foul in typed(umpire, "p2 play AS").view.match.fouls] == ["waiting"]


def test_a_doubt_that_cannot_change_the_score_is_dropped_when_the_round_ends():
    umpire = seated("dutch", "p1 draw; p1 discard 4H; p2? peek p3.1")
    assert len(umpire.view.match.questions) == 1
    umpire.do(commands.next_round())
    assert umpire.view.match.questions == ()


def test_a_latecomer_sits_between_their_neighbours_and_moves_nobody():
    umpire = seated()
    umpire.preferences.remember_seating(umpire.view.match.names, Seating((0.3, 0.1, 0.7)))
    umpire.do(commands.join("Dev", after=1))
    seating = seating_for(referee(umpire.record()), umpire.preferences)
    assert seating.bearings == pytest.approx((0.3, 0.1, 0.7, 0.9))


def test_a_table_that_plays_instead_of_reaching_in_is_followed():
    umpire = seated()
    umpire.do(commands.ask_seats())
    umpire.see(Paused(0, Arm(-1, (0, 0.5), "bottom"), (0, 0), 0.5))
    assert moves_of(watched(umpire, gestures_of("p1 play AS; p2 play 5S"))) == "p1 play AS; p2 play 5S"
    assert not umpire.view.match.seats_set


@pytest.mark.parametrize(
    "damage",
    [
        lambda store: store.update_match(1, setup={"game": "rummy"}),
        lambda store: store.append(1, 1, "event", {"line": "p1 juggle"}),
        lambda store: store.append(1, 1, "mark", {"id": 1, "seat": 0, "mark": "novel"}),
        lambda store: store.save_round(1, 1, {"next": {"novel": 1}}),
    ],
)
def test_a_match_that_cannot_be_read_does_not_stop_the_box_from_starting(damage):
    umpire = seated()
    umpire.do(commands.score(1, 1))
    store = umpire.store
    damage(store)
    umpire = Umpire(store)
    assert (umpire.view.match, len(umpire.troubles)) == (None, 1)
    assert store.match(1).scores["scores"]["p2"] == 1


def test_the_time_for_tidying_ends_with_the_next_rounds_first_move():
    umpire = typed(
        did(seated(moves=FALSE_STRIKE, umpire=Umpire(live=True)), commands.next_round()), "p2 play AS"
    )
    for gesture in gestures_of("p1 play 9S; play-on"):
        umpire.see(gesture)
    assert moves_of(umpire).endswith("p1 play 9S")


def test_cards_laid_to_aim_or_teach_are_no_moves_and_leave_the_picture_open():
    umpire = seated()
    for gesture in gestures_of("p1 play 9D; p2 play 5D; p3 play 3D"):
        umpire.keep_setting_up()
        umpire.see(gesture)
        umpire.tick(gesture.time)
    assert (moves_of(umpire), umpire.view.room_open, umpire.view.match.setting_up) == ("", True, True)
    umpire.tick(100)
    assert not umpire.view.match.setting_up
    assert moves_of(watched(umpire, later(gestures_of("p1 play AS"), 100))) == "p1 play AS"
    assert not umpire.view.room_open


def test_the_picture_is_open_after_a_restart_unless_a_round_is_in_play():
    assert Umpire(seated().store).view.room_open
    assert not Umpire(seated(moves="p1 play AS").store).view.room_open


def test_placing_the_seats_ends_the_roll_call():
    umpire = did(seated(), commands.ask_seats(), commands.place_seats([(0.5, 1), (1, 0), (0, 0)], 1.5))
    assert (umpire.view.reaching, umpire.view.match.paused) == (None, False)


@pytest.mark.parametrize(("lying", "claims"), [(("2D", "7C"), ("♠",)), (("2D", "7C", "9D"), ()), ((), ())])
def test_a_restart_in_mid_trick_keeps_the_claims_if_the_cards_have_not_moved(lying, claims):
    umpire = Umpire(seated(moves="p1 play AS; p2 play 5H; p1 collect; p1 play 2D; p2 play 7C").store)
    laid = next(g for g in gestures_of("p1 play AS") if isinstance(g, Laid) and g.card.face_up)
    for number, card in enumerate(lying):
        reading = replace(laid.card.reading, card=Card.parse(card))
        umpire.see(replace(laid, time=0.0, arm=None, card=replace(laid.card, id=number, reading=reading)))
    for time in (0.0, 5.0):
        umpire.tick(time)
    assert umpire.view.match.paused is not bool(claims)  # it needs no press
    umpire.watch.resume()
    assert umpire.view.match.round.seats[1].claims[:1] == claims


def test_the_view_says_whether_the_camera_sees():
    umpire = seated()
    assert umpire.view.camera.state == "none"
    umpire.tick(0)
    assert umpire.view.camera.state == "seeing"
    umpire.see(LostTrack(1, "too dark"))
    assert umpire.view.camera == CameraView("trouble", "too dark", sending=True)


def test_in_a_strange_deck_a_foul_is_only_a_question():
    def strange(gesture):
        reading = isinstance(gesture, Laid) and gesture.card.reading
        return (
            replace(gesture, card=replace(gesture.card, reading=replace(reading, strange=True)))
            if reading
            else gesture
        )

    umpire = seated(umpire=Umpire(read_again=lambda jpeg, card: Card.parse(jpeg.decode()) == card))
    view = watched(umpire, map(strange, with_pictures(gestures_of(FALSE_STRIKE)))).view
    assert (view.strange_deck, view.match.fouls, len(view.match.questions)) == (True, (), 1)


def test_with_no_camera_a_match_is_taken_up_without_a_pause():
    umpire = Umpire(seated(moves="p1 play AS").store, watched=False)
    assert (umpire.view.match.paused, moves_of(umpire)) == (False, "p1 play AS")
    assert not {"pause", "resume", "ask-seats"} & {*umpire.view.offered}
