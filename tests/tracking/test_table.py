import cmath

import cv2
import numpy as np
import pytest

from companion.cards import Card
from companion.observations import Laid, LostTrack, Moved, Paused, Recovered, Removed, Turned, Withdrew
from companion.tracking.evidence import read_again
from companion.vision.recogniser import Recogniser
from tests.tracking.pictures import HEIGHT, MIDDLE, WIDTH, banded
from tests.tracking.puppets import SEATS, Puppets

CARD_NEWS = Laid, Moved, Turned, Removed


def name(card):
    return str(card.reading.card) if card.reading else "?" if card.face_up else "back"


def plays(puppets):
    return [(name(laid.card), laid.arm.side) for laid in puppets.told(Laid) if laid.arm]


def test_a_trick_is_seen_card_by_card_and_carried_off_whole():
    puppets = Puppets()
    puppets.play("bottom", "AS", MIDDLE + 40j, 10)
    puppets.play("right", "9S", MIDDLE + 60, 70)
    puppets.play("top", "QH", MIDDLE - 50j, -20)
    puppets.take("left", "AS", "9S", "QH")
    assert plays(puppets) == [("AS", "bottom"), ("9S", "right"), ("QH", "top")]
    (removed,) = puppets.told(Removed)
    assert ({name(card) for card in removed.cards}, removed.arm.side) == ({"AS", "9S", "QH"}, "left")
    assert puppets.told(Laid)[-1].card.on[0] == puppets.told(Laid)[1].card.id


def test_a_card_is_timed_at_its_landing_and_reported_before_its_arm_is_said_to_withdraw():
    puppets = Puppets()
    puppets.move(left=SEATS["left"])
    start = puppets.time
    puppets.play("left", "7C")
    paused, laid, withdrew = puppets.observations
    assert (type(paused), type(withdrew)) == (Paused, Withdrew)
    assert paused.arm.id == laid.arm.id == withdrew.arm.id
    assert laid.time == pytest.approx(start + 0.27, abs=0.1)
    assert laid.card.pose.centre == pytest.approx((0, 0), abs=6)


@pytest.mark.parametrize("sees_held", [True, False])
def test_a_card_held_still_over_the_pile_and_withdrawn_is_never_played(sees_held):
    puppets = Puppets(fps=10, lying=[("8C", MIDDLE)])
    puppets.sees_held = sees_held
    puppets.reach("right", MIDDLE + 30, "KH", 80)
    puppets.wait(8)
    puppets.leave("right")
    assert [name(each.card) for each in puppets.told(*CARD_NEWS)] == ["8C"]


def test_a_hand_resting_on_a_card_does_not_remove_it():
    puppets = Puppets(lying=[("8C", MIDDLE)])
    puppets.reach("bottom", MIDDLE - 100j)
    puppets.wait(4)
    puppets.leave("bottom")
    assert len(puppets.told(*CARD_NEWS)) == 1


def test_a_card_is_reported_while_another_hand_is_still_moving():
    puppets = Puppets()
    puppets.reach("right", MIDDLE + 100, "4S")
    puppets.let_go("right")
    puppets.move(right=SEATS["right"], left=MIDDLE - 250)
    puppets.move(left=MIDDLE - 300 + 150j)
    assert plays(puppets) == [("4S", "right")]


def test_a_tossed_card_belongs_to_the_arm_that_threw_it():
    puppets = Puppets(fps=30)
    puppets.holding["left"] = "6S", 0
    puppets.move(0.2, left=MIDDLE - 330)
    del puppets.holding["left"]
    puppets.flying = {"6S"}
    for behind in (260, 195, 140, 95, 60, 30, 10, 0):
        puppets.lying["6S"] = MIDDLE - behind, 0
        puppets.hands["left"] -= 30
        puppets.film()
    puppets.flying = set()
    puppets.leave("left")
    assert plays(puppets) == [("6S", "left")]


def test_a_nudged_card_is_not_played_again():
    puppets = Puppets()
    puppets.play("top", "JC")
    puppets.reach("left", MIDDLE)
    puppets.holding["left"] = "JC", puppets.lying.pop("JC")[1]
    puppets.move(0.2, left=MIDDLE + 35)
    puppets.let_go("left")
    puppets.leave("left")
    laid, moved = puppets.told(*CARD_NEWS)
    assert (type(moved), moved.card.id, moved.arm.side) == (Moved, laid.card.id, "left")


def test_taking_the_top_card_does_not_play_the_one_beneath():
    puppets = Puppets()
    puppets.play("top", "3C")
    puppets.play("left", "10H", MIDDLE + 5, 12)
    puppets.take("bottom", "10H")
    assert [name(laid.card) for laid in puppets.told(Laid)] == ["3C", "10H"]
    assert [[name(card) for card in gone.cards] for gone in puppets.told(Removed)] == [["10H"]]


def test_a_back_turned_over_in_place_keeps_its_id():
    puppets = Puppets()
    puppets.play("bottom", "back", MIDDLE + 120j)
    puppets.reach("bottom", MIDDLE + 120j)
    puppets.lying = {"QS": (MIDDLE + 123j, 3)}
    puppets.leave("bottom")
    laid, turned = puppets.told(*CARD_NEWS)
    assert (name(laid.card), name(turned.card), turned.card.id) == ("back", "QS", laid.card.id)


@pytest.mark.parametrize("draws", [True, False])
def test_a_draw_shows_as_a_pause_on_the_deck_that_took_a_card(draws):
    puppets = Puppets(fps=30)
    puppets.play("top", "back")
    puppets.reach("left", MIDDLE)
    if draws:
        puppets.holding["left"] = "back", 0
    puppets.leave("left")
    puppets.wait(0.3)
    (deck,), paused = puppets.told(Laid), puppets.told(Paused)[-1]
    assert (paused.arm.side, paused.on, bool(paused.took)) == ("left", deck.card.id, draws)


@pytest.mark.parametrize(("first", "second"), [("left", "top"), ("top", "left"), ("left", "right")])
def test_a_card_covered_before_the_hands_leave_is_still_read_and_comes_first(first, second):
    puppets = Puppets(fps=30)
    puppets.play("bottom", "5C")
    puppets.holding = {first: ("9S", 8), second: ("5H", 0)}
    near = MIDDLE + (SEATS[second] - MIDDLE) / abs(SEATS[second] - MIDDLE) * 190
    puppets.move(**{first: MIDDLE + 6, second: near})
    puppets.let_go(first)
    puppets.move(0.13, **{first: (MIDDLE + SEATS[first]) / 2, second: MIDDLE})
    puppets.let_go(second)
    puppets.leave(first, second)
    assert plays(puppets)[1:] == [("9S", first), ("5H", second)]
    under, over = puppets.told(Laid)[1:]
    assert over.time - under.time == pytest.approx(0.14, abs=0.07)
    assert over.replay


def test_a_small_bump_and_a_swing_of_exposure_are_followed_without_a_word():
    puppets = Puppets()
    puppets.play("top", "2S", MIDDLE - 150)
    bump = cv2.getRotationMatrix2D((0, 0), 1, 1) + np.array([[0, 0, 16], [0, 0, 19]])
    puppets.lens = lambda picture: cv2.convertScaleAbs(
        cv2.warpAffine(picture, bump, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT), alpha=0.7
    )
    puppets.wait(0.6)
    puppets.play("right", "KS")
    _, second = puppets.told(*CARD_NEWS, LostTrack)
    assert (name(second.card), second.arm.side) == ("KS", "right")
    assert second.card.pose.centre == pytest.approx((0, 0), abs=6)


@pytest.mark.parametrize(("cover", "cause"), [((3, 3, 3), "dark"), ((40, 40, 160), "blank")])
def test_losing_sight_of_the_table_is_said_once_and_it_recovers_by_itself(cover, cause):
    puppets = Puppets(lying=[("8C", MIDDLE)])
    puppets.lens = lambda picture: np.full_like(picture, cover)
    puppets.wait(5)
    puppets.lying["4S"] = MIDDLE + 200, 0
    puppets.lens = lambda picture: picture
    puppets.wait(1)
    puppets.play("left", "JS", MIDDLE - 200)
    lost, recovered = puppets.told(LostTrack, Recovered)
    assert cause in lost.cause
    assert {name(card) for card in recovered.cards} == {"8C", "4S"}
    assert plays(puppets) == [("JS", "left")]


def test_someone_passing_over_the_table_is_not_worth_a_word():
    puppets = Puppets(lying=[("8C", MIDDLE)])
    puppets.lens = lambda picture: np.full_like(picture, (40, 40, 160))
    puppets.wait(0.8)
    puppets.lens = lambda picture: picture
    puppets.wait(1)
    assert len(puppets.told(*CARD_NEWS, LostTrack)) == 1


def test_a_cup_is_not_a_card():
    puppets = Puppets()
    puppets.lens = lambda picture: cv2.circle(picture, (300, 300), 60, (225, 225, 225), -1)
    puppets.wait(2)
    puppets.play("right", "6C", MIDDLE + 100)
    assert [name(each.card) for each in puppets.told(*CARD_NEWS)] == ["6C"]


def test_what_is_waiting_when_the_video_ends_is_reported_by_finish():
    puppets = Puppets()
    puppets.reach("top", MIDDLE, "KH")
    assert not puppets.observations
    assert [type(each) for each in puppets.tracker.finish()] == [Paused, Withdrew]


def test_evidence_shows_one_face_up_card_and_reads_the_same_again():
    puppets = Puppets()
    puppets.play("top", "back", MIDDLE - 200)
    puppets.play("left", "4C", MIDDLE, 50)
    puppets.play("right", "KH", MIDDLE + 45, 50)
    hidden, *shown = puppets.told(Laid)
    assert hidden.picture is None
    assert [name(laid.card) for laid in shown] == ["4C", "KH"]
    assert all(read_again(Recogniser(), laid.picture, laid.card.reading.card) for laid in shown)
    assert not read_again(Recogniser(), shown[0].picture, Card.parse("4S"))
    assert all(len(laid.picture) < 30_000 for laid in shown)


@pytest.mark.parametrize("jpeg", [b"", b"not a picture"])
def test_damaged_evidence_reads_as_nothing(jpeg):
    assert not read_again(Recogniser(), jpeg, Card.parse("4C"))


def test_a_card_swept_up_with_the_trick_before_the_hands_are_clear_is_still_played():
    puppets = Puppets(fps=30)
    puppets.play("bottom", "AS")
    puppets.holding["left"] = "9S", 70
    puppets.move(left=MIDDLE - 30, right=MIDDLE + 200)
    puppets.wait(0.1)
    puppets.let_go("left")
    puppets.move(0.2, left=MIDDLE - 100, right=MIDDLE + 70)
    puppets.move(0.1, left=MIDDLE - 250, right=MIDDLE)
    puppets.lying, puppets.holding["right"] = {}, ("back", 0)
    puppets.leave("left", "right")
    assert plays(puppets) == [("AS", "bottom"), ("9S", "left")]
    (removed,) = puppets.told(Removed)
    assert ({name(card) for card in removed.cards}, removed.arm.side) == ({"AS", "9S"}, "right")


def test_a_card_shown_where_a_trick_has_just_lain_and_withdrawn_is_not_swept_up_with_it():
    puppets = Puppets()
    puppets.play("bottom", "AS")
    puppets.holding["left"] = "KH", 70
    puppets.move(left=MIDDLE - 150, right=MIDDLE)
    puppets.lying, puppets.holding["right"] = {}, ("back", 0)
    puppets.move(right=MIDDLE + 90)
    puppets.move(left=MIDDLE - 30, right=SEATS["right"])
    puppets.wait(0.6)
    puppets.leave("left", "right")
    puppets.wait(1)
    assert plays(puppets) == [("AS", "bottom")]


def test_fingers_that_stay_on_a_card_for_long_still_own_it():
    puppets = Puppets()
    puppets.reach("right", MIDDLE, "KC")
    puppets.wait(6)
    puppets.let_go("right")
    puppets.leave("right")
    assert plays(puppets) == [("KC", "right")]


def test_a_card_laid_squarely_on_its_near_twin_is_seen_to_come_and_to_go():
    puppets = Puppets()
    puppets.play("top", "3C")
    puppets.play("left", "3S")
    puppets.take("right", "3S")
    assert plays(puppets) == [("3C", "top"), ("3S", "left")]
    assert [(name(gone.cards[0]), gone.arm.side) for gone in puppets.told(Removed)] == [("3S", "right")]


def test_a_gap_is_reported_while_the_arm_that_made_it_is_still_beside_it():
    puppets = Puppets()
    puppets.play("bottom", "back", MIDDLE + 150j + 90)
    puppets.reach("bottom", MIDDLE + 150j + 90)
    puppets.holding["bottom"] = "back", puppets.lying.pop("back")[1]
    puppets.move(bottom=MIDDLE - 60j)
    puppets.wait(0.4)
    assert [(name(gone.cards[0]), gone.arm.side) for gone in puppets.told(Removed)] == [("back", "bottom")]


def test_places_are_in_millimetres_and_a_slot_keeps_its_zone():
    puppets = Puppets(lying=[("back", MIDDLE - 280), ("back 2", MIDDLE + 140)])
    puppets.take("left", "back")
    puppets.play("left", "back", MIDDLE - 270)
    *first, refill = (laid.card for laid in puppets.told(Laid))
    left, right = sorted(first, key=lambda card: card.pose.centre)
    assert (left.pose.centre[0], right.pose.centre[0]) == pytest.approx((-176, 88), abs=9)
    assert refill.zone == left.zone != right.zone


@pytest.mark.parametrize("offset", [200, 45, 4])
def test_a_second_copy_of_a_card_is_a_play_of_its_own(offset):
    puppets = Puppets()
    puppets.play("top", "9H")
    puppets.play("right", "9H 2", MIDDLE + offset, 25)
    assert plays(puppets) == [("9H", "top"), ("9H", "right")]
    assert len({each.card.id for each in puppets.told(*CARD_NEWS)}) == 2


def test_a_face_that_is_pushed_aside_keeps_its_id():
    puppets = Puppets()
    puppets.play("top", "QD")
    puppets.reach("left", MIDDLE)
    puppets.holding["left"] = "QD", puppets.lying.pop("QD")[1]
    puppets.move(left=MIDDLE - 300)
    puppets.let_go("left")
    puppets.leave("left")
    first, gone, again = puppets.told(*CARD_NEWS)
    assert first.card.id == gone.cards[0].id == again.card.id


def test_a_back_that_is_exchanged_under_the_hand_has_moved():
    puppets = Puppets(lying=[("back", MIDDLE + 150j), ("back 2", MIDDLE - 150j)])
    puppets.reach("bottom", MIDDLE - 150j)
    puppets.lying["back 2"] = MIDDLE - 150j + 2, 0
    puppets.leave("bottom")
    (moved,) = puppets.told(Moved)
    assert moved.card.pose.centre[1] < 0


def test_a_back_whose_print_fades_as_a_hand_hovers_has_not_moved():
    puppets = Puppets(lying=[("back", MIDDLE - 150j)])
    puppets.reach("bottom", MIDDLE - 150j)

    def washed_out(picture):
        patch = picture[60:220, 450:575]
        patch[:] = patch // 5 * 3 + 60
        return picture

    puppets.lens = washed_out
    puppets.leave("bottom")
    puppets.wait(1)
    assert puppets.told(Moved, Removed) == []


@pytest.mark.parametrize("card", ["JS", "back"])
def test_a_card_laid_against_a_knee_that_keeps_still_is_on_the_table(card):
    puppets = Puppets()
    puppets.play("right", "2C", MIDDLE + 300)
    puppets.reach("top", MIDDLE - 40j)
    puppets.wait(4)
    puppets.play("bottom", card, MIDDLE + 15j)
    puppets.wait(2)
    assert plays(puppets) == [("2C", "right"), (card, "bottom")]


def test_a_card_held_still_against_a_knee_is_never_played():
    puppets = Puppets(fps=10)
    puppets.reach("top", MIDDLE - 40j)
    puppets.wait(4)
    puppets.reach("bottom", MIDDLE + 15j, "JS")
    puppets.wait(8)
    puppets.leave("bottom")
    assert puppets.told(*CARD_NEWS) == []


def shaded(picture, time):
    picture[:, : round(300 + 120 * time)] //= 3
    return picture


@pytest.mark.parametrize("light", [banded, shaded])
def test_flicker_and_a_deep_shadow_move_no_card(light):
    puppets = Puppets(lying=[("back", MIDDLE - 150)])
    puppets.lens = lambda picture: light(picture, puppets.time)
    puppets.play("right", "7D")
    puppets.wait(1.5)
    assert [name(each.card) for each in puppets.told(*CARD_NEWS, LostTrack)] == ["back", "7D"]


def test_a_mirrored_picture_is_named_and_gives_no_plays():
    puppets = Puppets(lens=lambda picture: cv2.flip(picture, 1))
    puppets.play("top", "7S")
    puppets.wait(2)
    (lost,) = puppets.told(LostTrack, Laid)
    assert "mirrored" in lost.cause


def test_a_fan_whose_hand_is_out_of_sight_is_never_played():
    puppets = Puppets()
    puppets.play("top", "2C")
    for place, card in enumerate(["5H", "JS", "9D", "KC", "7S"]):
        puppets.lying[card] = complex(470 + 22 * place, HEIGHT - 45), 14 - 7 * place
    puppets.wait(3)
    assert [name(each.card) for each in puppets.told(*CARD_NEWS)] == ["2C"]


def test_a_card_laid_against_a_swaying_fan_is_played_and_the_fan_is_not():
    puppets = Puppets()
    puppets.play("top", "2C")
    fan = ["5H", "JS", "9D", "KC"]
    puppets.flying |= set(fan)
    film = puppets.film

    def swaying():
        sway = cmath.rect(7, 1.5 * puppets.time)
        for place, card in enumerate(fan):
            puppets.lying.pop(card, None)
            puppets.lying[card] = complex(470 + 22 * place, HEIGHT - 45) + sway, 14 - 7 * place
        puppets.hands["bottom"] = complex(600, HEIGHT - 120) + sway
        film()

    puppets.film = swaying
    puppets.wait(2)
    puppets.play("left", "QD", complex(480, HEIGHT - 175))
    puppets.wait(2)
    assert plays(puppets) == [("2C", "top"), ("QD", "left")]


def test_a_face_that_is_carried_off_and_laid_again_by_the_same_arm_is_played_again():
    puppets = Puppets()
    puppets.play("top", "AH")
    puppets.reach("left", MIDDLE)
    puppets.holding["left"] = "AH", puppets.lying.pop("AH")[1]
    puppets.move(0.4, left=MIDDLE - 380)
    puppets.move(0.4, left=MIDDLE + 30)
    puppets.wait(0.2)
    puppets.let_go("left")
    puppets.leave("left")
    assert [type(each) for each in puppets.told(*CARD_NEWS)] == [Laid, Removed, Laid]


def test_a_back_that_is_turned_over_under_an_arm_that_stays_is_seen():
    puppets = Puppets(lying=[("back", MIDDLE + 120j)])
    puppets.play("right", "2C", MIDDLE + 300)
    puppets.reach("bottom", MIDDLE + 120j)
    puppets.lying["QS"] = puppets.lying.pop("back")
    puppets.move(bottom=MIDDLE + 105j + 25)
    puppets.wait(3)
    assert [name(each.card) for each in puppets.told(Turned)] == ["QS"]


def test_a_face_whose_corner_a_newcomers_knee_touches_is_on_the_table():
    puppets = Puppets()
    puppets.play("right", "2C", MIDDLE + 300)
    puppets.reach("left", MIDDLE + 100j, "JS")
    puppets.let_go("left")
    puppets.move(0.2, bottom=MIDDLE + 145j - 45)
    puppets.leave("left")
    puppets.wait(2)
    assert [name(laid.card) for laid in puppets.told(Laid)] == ["2C", "JS"]


def test_a_covered_card_leaves_with_its_cover_and_not_when_it_was_covered():
    puppets = Puppets()
    puppets.play("top", "3C")
    puppets.play("top", "10H", MIDDLE + 14)
    puppets.take("left", "3C", "10H")
    gone = puppets.told(Removed)
    assert {name(card) for each in gone for card in each.cards} == {"3C", "10H"}
    assert {each.arm.side for each in gone} == {"left"}


def test_the_twin_of_a_buried_card_takes_nothing_off_the_pile():
    puppets = Puppets()
    for card in ("9H", "3C", "KS", "9H 2"):
        puppets.play("top", card, MIDDLE + 9 * (card == "9H 2"))
    assert [card for card, _ in plays(puppets)] == ["9H", "3C", "KS", "9H"]
    assert puppets.told(Removed, Moved) == []


def test_a_back_that_is_put_back_is_on_the_table_though_the_hand_rests_against_it():
    puppets = Puppets(lying=[("back", MIDDLE - 60j), ("back 2", MIDDLE + 300)])
    puppets.take("bottom", "back")
    puppets.reach("bottom", MIDDLE - 58j, "back")
    puppets.let_go("bottom")
    puppets.move(bottom=MIDDLE - 10j)
    puppets.wait(2)
    assert [type(each) for each in puppets.told(*CARD_NEWS)[2:]] == [Removed, Laid]


def test_the_lower_card_of_a_pair_reads_the_same_again():
    puppets = Puppets()
    puppets.reach("top", MIDDLE, "9S")
    puppets.let_go("top")
    puppets.lying["9D"] = MIDDLE + 52, 0
    puppets.leave("top")
    laid = puppets.told(Laid)
    assert sorted(name(each.card) for each in laid) == ["9D", "9S"]
    assert all(read_again(Recogniser(), each.picture, each.card.reading.card) for each in laid)
