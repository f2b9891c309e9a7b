from dataclasses import replace

import pytest

from companion.observations import Moved, Paused
from companion.umpire import commands
from tests.inference.felt import Felt
from tests.umpire.helpers import answered

OPENING = "p1 play AS; p2 play 5S; p3 play 9S; p4 play 2S; clear; "


@pytest.fixture
def felt():
    """The first trick has gone to a waste pile in view, and p1 leads."""
    felt = Felt("kazhuta")
    felt.play("1 AS, 2 5S, 3 9S, 4 2S")
    felt.take(3, to_waste=True)
    return felt


def test_a_struck_trick_is_picked_up(felt):
    felt.play("1 4H, 2 9H, 3 2C")
    felt.take(2)
    assert felt.lines == OPENING + "p1 play 4H; p2 play 9H; p3 play 2C; p2 collect"


def test_the_seat_comes_from_the_arm_and_not_from_the_turn(felt):
    felt.play("1 4H")
    felt.take(3, felt.lay(3, "9H"))
    felt.play("2 5H, 3 9H")
    assert felt.fouls == [("out-of-turn", 3)]
    assert felt.lines == OPENING + "p1 play 4H; p3 play 9H; p2 play 5H; p3 play 9H"


def test_a_lone_card_that_its_player_picks_up_may_be_all_that_was_seen_of_a_struck_trick(felt):
    felt.wait(3)
    card = felt.lay(2, "QH")
    felt.wait(3)
    felt.take(2, card)
    felt.wait(3)
    felt.play("2 QH, 3 5H")
    assert felt.fouls == []


def test_an_arm_in_doubt_is_given_to_the_turn_and_is_sure_once_the_table_goes_on(felt):
    felt.play("1 4H")
    felt.lay(3, "9H", sure=False)
    assert felt.lines.endswith("p2? play 9H")
    felt.play("3 5H")
    assert felt.lines.endswith("p2 play 9H; p3 play 5H")


def test_a_refused_card_left_lying_is_played_in_its_turn(felt):
    felt.play("1 4H, 3 9H")
    felt.wait(1)
    felt.play("2 5H, 4 6H")
    assert felt.lines.endswith("p2 play 5H; p3 play 9H; p4 play 6H")


def test_a_card_that_is_timed_just_after_the_next_one_was_only_uncovered_then(felt):
    felt.play("1 4H, 3 9H, 2 5H, 4 6H")
    assert felt.fouls == []
    assert felt.lines == OPENING + "p1 play 4H; p2 play 5H; p3 play 9H; p4 play 6H"


def test_a_card_that_is_pinned_on_the_last_players_lingering_arm_accuses_nobody(felt):
    arm = felt.arm(1)
    felt.put(arm, "4H", 0.1j)
    felt.wait(1)
    felt.put(arm, "9H", 0.1 + 0j)
    assert felt.fouls == []
    assert felt.lines == OPENING + "p1 play 4H; p2? play 9H"


def test_a_second_face_of_one_visit_that_goes_again_is_no_foul(felt):
    arm = felt.arm(1)
    felt.put(arm, "4H", 0.1j)
    made_up = felt.put(arm, "KC", 0.1j)
    felt.play("2 5H")
    felt.lift(arm, made_up)
    felt.play("3 9H, 4 6H")
    assert felt.fouls == []
    assert felt.lines == OPENING + "p1 play 4H; p2 play 5H; p3 play 9H; p4 play 6H"


def test_the_opener_is_given_to_the_seat_that_the_table_follows():
    felt = Felt("kazhuta", 5)
    felt.play("4 AS, 3 5S, 4 9S, 5 2S, 1 3S")
    assert felt.fouls == []
    assert felt.lines.startswith("p2 play AS; p3 play 5S")


def test_a_turn_foul_that_the_table_ignores_is_only_a_doubt_and_breeds_no_others(felt):
    felt.play("1 4H, 3 9H, 4 6H")
    felt.wait(1)
    felt.play("2 5H")
    felt.take(1, to_waste=True)
    assert (felt.fouls, felt.asked) == ([], [("out-of-turn", 3)])


@pytest.mark.parametrize("seen", ["2 9H, 3 5H, 4 6H", "1 4H, 3 9H, 4 6H", "1 4H, 2 9H, 3 5H"])
def test_a_missed_card_accuses_nobody(felt, seen):
    felt.play(seen)
    felt.take(1, to_waste=True)
    assert felt.fouls == []
    assert felt.lines.count("play ?") == 1
    assert felt.lines.endswith("clear")


def test_a_card_that_comes_to_light_late_in_its_trick_is_put_in_its_place(felt):
    felt.wait(2)
    felt.play("2 9H, 3 5H")
    felt.wait(1)
    felt.lay(None, "4H")
    felt.play("4 6H")
    felt.take(1, to_waste=True)
    assert felt.lines == OPENING + "p1 play 4H?; p2 play 9H; p3 play 5H; p4 play 6H; clear"


def test_a_card_that_is_reported_long_after_it_landed_hides_no_later_ones(felt):
    landed = felt.time
    felt.wait(9)
    felt.play("2 9H, 3 5H")
    now, felt.time = felt.time, landed
    felt.put(felt.arm(1), "4H", 0.1j)
    felt.time = now
    felt.play("4 6H")
    assert felt.lines == OPENING + "p1 play 4H; p2 play 9H; p3 play 5H; p4 play 6H"


@pytest.mark.parametrize(("between", "told"), [("3 4D, 4 5D, 1 6D, 2 KD", True), ("3 4D, 1 6D, 2 KD", False)])
def test_a_false_strike_is_only_asked_about_if_a_card_has_gone_unseen_since(felt, between, told):
    felt.play("1 4H, 2 2C")
    felt.take(1)
    felt.play("1 4C, 2 5C, 3 KC, 4 6C")
    felt.take(3, to_waste=True)
    felt.play(between)
    felt.take(3, to_waste=True)
    felt.play("2 9H")
    felt.wait(20)
    assert (felt.fouls, felt.asked) == (([("false-strike", 2)], []) if told else ([], [("false-strike", 2)]))


def test_a_false_strike_is_proved_though_its_trick_was_led_before_the_last_was_cleared(felt):
    trick = felt.play("1 4C, 2 5C, 3 6C, 4 KC")
    felt.lay(4, "4H", place=0.25 + 0.2j)
    felt.take(1, *trick, to_waste=True)
    felt.play("1 5H, 2 2C")
    felt.take(1)
    felt.play("1 6H, 2 9H")
    felt.wait(20)
    assert felt.fouls == [("false-strike", 2)]


def test_a_missed_card_and_then_an_early_lead_accuse_nobody(felt):
    trick = felt.play("1 4H, 3 9H, 4 6H")
    felt.lay(3, "2C", place=0.25 + 0.2j)
    felt.take(1, *trick, to_waste=True)
    felt.play("4 5C")
    assert felt.fouls == []
    assert felt.lines.endswith("clear; p3 play 2C; p4 play 5C")


def test_a_pick_up_that_comes_after_the_next_lead_is_written_before_it(felt):
    trick = felt.play("1 4H, 2 9H, 3 2C")
    felt.lay(2, "7D", place=0.25j)
    felt.take(2, *trick)
    assert felt.lines.endswith("p3 play 2C; p2 collect; p2 play 7D")


def test_a_wrong_pick_up_may_rest_on_a_misread_rank_and_is_only_asked_about(felt):
    felt.play("1 4H, 2 9H, 3 2C")
    felt.take(1)
    felt.play("1 7D")
    assert (felt.fouls, felt.asked[0]) == ([], ("wrong-collector", 1))


@pytest.mark.parametrize("mix_up", [None, "already in view", "collector's hand there too"])
def test_a_pick_up_by_the_wrong_arm_is_no_foul_if_the_arms_may_have_been_mixed_up(mix_up):
    felt = Felt("kazhuta")
    resting = felt.arm(4)
    trick = felt.play("1 AS, 2 5S, 3 2C")
    if mix_up == "collector's hand there too":
        felt.stop(felt.arm(1), 0j)
    arm = resting if mix_up == "already in view" else felt.arm(4)
    felt.lift(arm, *trick)
    felt.leave(arm)
    assert felt.fouls == []


def test_a_struck_trick_is_thrown_away(felt):
    felt.play("1 4H, 2 9H, 3 2C")
    felt.take(4, to_waste=True)
    assert felt.asked == [("wrong-collector", 2)]


def test_with_the_waste_out_of_view_a_clean_trick_is_still_cleared():
    felt = Felt("kazhuta")
    felt.play("1 AS, 2 5S, 3 9S, 4 2S")
    felt.take(3)
    assert felt.lines + "; " == OPENING


def test_a_trick_that_is_squared_up_is_not_played_again(felt):
    trick, arm = felt.play("1 4H, 2 9H"), felt.arm(4)
    felt.lift(arm, *trick)
    felt.put(arm, "4H", 0j)
    felt.put(arm, "9H", 0.02j)
    felt.leave(arm)
    felt.play("3 5H")
    assert felt.lines == OPENING + "p1 play 4H; p2 play 9H; p3 play 5H"


def test_a_glimpsed_hand_is_never_written_down(felt):
    arm = felt.arm(1)
    fan = [felt.put(arm, text, 0.5j + 0.03 * n) for n, text in enumerate(["KD", "3C", "8H"])]
    felt.wait(4)
    felt.lift(arm, *fan)
    assert felt.lines + "; " == OPENING


def test_a_later_look_mends_a_reading(felt):
    felt.reread(felt.lay(1, "4D?"), "4H")
    assert felt.lines == OPENING + "p1 play 4H"


def false_strike(felt):
    felt.play("1 4H, 2 9C")
    felt.take(1)
    felt.play("1 4H, 2 9H")


def test_a_false_strike_stands_when_the_cards_are_dealt_again(felt):
    false_strike(felt)
    felt.play("3 5H")
    felt.take(1, to_waste=True)
    felt.deal_piles(dealer=1)
    felt.play("3 AS")
    assert felt.lines.endswith("p2 play 9H; round dealer=p1; p3 play AS")
    assert felt.match.rounds[0].losers == (1,)


def test_a_table_that_ignores_a_false_strike_is_followed(felt):
    false_strike(felt)
    felt.play("3 5H, 4 6H")
    felt.take(1, to_waste=True)
    felt.play("2 3D, 3 KC")
    felt.take(2)
    felt.play("2 KC")
    assert "p2 play 9H; play-on; p3 play 5H; p4 play 6H; clear; p2 play 3D" in felt.lines
    assert felt.lines.endswith("p2 collect; p2 play KC")


def test_the_ace_of_spades_after_a_long_rest_begins_a_round_that_was_dealt_out_of_view(felt):
    felt.wait(30)
    felt.play("2 AS")
    assert felt.lines == OPENING + "round; p2 play AS"


def test_a_short_lean_over_the_table_loses_nothing(felt):
    felt.play("1 4H")
    felt.hide(2, "9C")
    felt.take(1)
    assert felt.lines == OPENING + "p1 play 4H; p2 play 9C; p1 collect"


@pytest.mark.parametrize(("seconds", "faces"), [(10, ()), (2, ("9H", "5H"))])
def test_a_gap_that_could_hide_moves_is_admitted_and_play_is_picked_up(felt, seconds, faces):
    felt.play("1 4H")
    felt.hide(seconds, *faces)
    felt.play("4 6H")
    felt.take(1, to_waste=True)
    felt.play("3 2D")
    assert felt.lines.endswith("p1 play 4H; lost-track; p4 play 6H; clear; p3 play 2D")
    assert felt.fouls == []


def test_a_card_that_the_table_treats_as_due_was_pinned_on_the_wrong_arm(felt):
    felt.play("1 4H, 4 9H, 3 5H, 4 6H")
    assert felt.fouls == []
    assert felt.lines.endswith("p2 play 9H; p3 play 5H; p4 play 6H")


def test_a_collector_whose_arm_passes_over_the_waste_has_still_picked_up(felt):
    waste, arm = felt.lying[-1], felt.arm(2)
    felt.lift(arm, *felt.play("1 4H, 2 9H, 3 2C"))
    felt.umpire.see(Paused(felt.time, arm, waste.pose.centre, 0.0, on=waste.id))
    felt.leave(arm)
    assert felt.lines.endswith("p3 play 2C; p2 collect")


def test_a_collector_may_lead_a_card_just_picked_up_without_leaving_the_picture(felt):
    arm = felt.arm(1)
    felt.lift(arm, *felt.play("1 4H, 2 2C"))
    felt.wait(1.4)
    felt.put(arm, "4H", 0j)
    felt.play("2 5H")
    assert felt.lines.endswith("p2 play 2C; p1 collect; p1 play 4H; p2 play 5H")


def test_a_strike_on_a_lead_that_was_missed_is_not_out_of_turn(felt):
    felt.play("2 9C")
    felt.take(1)
    assert felt.fouls == []
    assert felt.lines.endswith("p2 play 9C; p1 collect")


def test_a_missed_strike_is_worked_out_from_the_pick_up_and_the_next_lead(felt):
    felt.play("1 4H, 2 9H")
    felt.take(2)
    felt.play("2 9H, 3 5H")
    assert felt.lines.endswith("p2 play 9H; p3 play ?; p2 collect; p2 play 9H; p3 play 5H")


def test_a_card_that_the_table_follows_as_if_it_were_no_strike_was_misread(felt):
    felt.play("1 4H, 2 9D, 3 5H, 4 6H")
    felt.take(1, to_waste=True)
    assert felt.fouls == []
    assert felt.lines.endswith("p1 play 4H; p2 play ?; p3 play 5H; p4 play 6H; clear")


def test_a_face_that_fits_nowhere_is_dropped_once_play_goes_on_without_it(felt):
    felt.play("1 4H")
    felt.put(None, "AS", 0j)
    felt.play("2 5H, 3 9H, 4 6H")
    assert felt.lines == OPENING + "p1 play 4H; p2 play 5H; p3 play 9H; p4 play 6H"


def test_a_wrong_opener_is_caught_though_the_deal_was_not_seen(felt):
    false_strike(felt)
    felt.take(3)
    felt.wait(20)
    felt.take(4, felt.lay(4, "KD"))
    felt.play("3 AS")
    assert felt.lines.endswith("p2 play 9H; round; p4 play KD; p3 play AS")
    assert felt.fouls == [("false-strike", 2), ("wrong-opener", 4)]


def test_a_trick_that_may_have_gone_to_the_waste_unseen_is_only_asked_about(felt):
    felt.play("1 4H, 2 9H, 3 2C")
    felt.take(4)
    assert felt.fouls == []
    assert felt.lines.endswith("p4? collect")


def test_a_corrected_card_stays_corrected_and_steers_what_follows(felt):
    felt.play("1 4H, 2 9C")
    misread = felt.umpire.view.match.events[-1]
    felt.umpire.do(commands.change_card(misread.id, misread.version, "9H"))
    felt.play("3 5H, 4 6H")
    felt.take(1, to_waste=True)
    assert felt.lines == OPENING + "p1 play 4H; p2 play 9H; p3 play 5H; p4 play 6H; clear"


def test_a_line_that_a_person_removed_is_not_written_again(felt):
    felt.play("1 4H, 2 9C")
    made_up = felt.umpire.view.match.events[-1]
    felt.umpire.do(commands.remove(made_up.id, made_up.version))
    felt.play("2 9H, 3 5H")
    assert felt.lines == OPENING + "p1 play 4H; p2 play 9H; p3 play 5H"


def test_a_card_that_a_person_put_in_is_not_assumed_as_well(felt):
    felt.play("1 4H")
    felt.umpire.do(commands.insert("p2 play 9H"))
    felt.play("3 5H, 4 6H")
    assert felt.lines == OPENING + "p1 play 4H; p2 play 9H; p3 play 5H; p4 play 6H"


def test_a_striker_who_changes_the_card_has_not_picked_up(felt):
    for trick in ("1 4D, 2 3D, 3 5D, 4 2D", "3 KC, 4 3C, 1 5C, 2 7C"):
        felt.play(trick)
        felt.take(3, to_waste=True)
    felt.take(4, felt.play("3 4H, 4 2C")[-1])
    assert felt.fouls == []
    felt.play("4 9C")
    felt.take(3)
    assert felt.lines.endswith("p3 play 4H; p4 play 9C; p3 collect")


def test_hands_thrown_in_after_a_false_strike_are_not_play_going_on(felt):
    false_strike(felt)
    felt.play("3 5H, 4 6H")
    felt.take(1)
    felt.play("2 KD, 2 3C, 3 7C, 4 8D")
    felt.take(1)
    felt.deal_piles(dealer=1)
    assert felt.match.rounds[0].losers == (1,)


def test_cards_thrown_in_after_a_misdeal_is_called_begin_nothing():
    felt = Felt("kazhuta", live=True)
    felt.play("1 AS, 2 5S")
    felt.umpire.do(commands.misdeal())
    felt.play("3 KD, 4 2C")
    felt.take(1)
    assert felt.lines == "p1 play AS; p2 play 5S; round dealer=p4"


def test_a_player_who_was_dealt_a_card_too_many_is_not_accused_for_playing_it():
    felt, ranks = Felt("kazhuta", 12), "3456789TJQKA"
    for suit, winner in (("S", 1), ("H", 1), ("D", 1), ("C", 5)):
        felt.play(", ".join(f"{seat} {ranks[(seat - winner - 1) % 12]}{suit}" for seat in range(1, 13)))
        felt.take(1, to_waste=True)
    felt.play("5 2S, 1 2H")  # by count, p5 had four cards
    assert felt.fouls == []


def test_a_collector_who_brushes_the_waste_has_not_thrown_the_trick_away(felt):
    felt.play("1 4H, 2 9H, 3 2C")
    felt.take(2, to_waste=True)
    assert felt.fouls == []


def test_a_card_that_another_arm_takes_back_accuses_neither(felt):
    felt.play("1 4H")
    felt.take(4, felt.lay(3, "9H"))
    felt.play("2 5H")
    assert felt.fouls == []


def test_a_wrong_lead_that_the_table_follows_is_no_foul_since_the_last_trick_may_be_misread(felt):
    felt.play("1 10H, 2 JH, 3 6H, 4 2H")
    felt.take(3, to_waste=True)
    for move in ("1 3S", "2 10S", "3 JS", "4 4S"):
        felt.play(move)
        felt.wait(1)
    felt.take(3, to_waste=True)
    assert felt.fouls == []


def test_an_arm_that_gathers_the_waste_and_then_the_trick_has_not_picked_up(felt):
    waste, arm = felt.lying[-1], felt.arm(3)
    trick = felt.play("1 4H, 2 2C")
    felt.lift(arm, waste)
    felt.lift(arm, *trick)
    felt.leave(arm)
    felt.play("3 7D")
    assert ("wrong-collector", 3) not in felt.fouls


def test_cards_cleared_away_after_a_false_strike_that_was_only_suspected_accuse_nobody(felt):
    felt.play("1 4H, 2 9C")
    felt.take(1)
    felt.play("1 4H, 2 9H?")
    felt.wait(2)
    felt.take(4, to_waste=True)
    assert felt.fouls == []


def test_a_picked_up_card_that_was_surely_misread_proves_no_false_strike(felt):
    felt.play("1 4H, 2 9C")
    felt.take(1)
    felt.play("1 3D, 2 KD, 3 7H")  # really the 8H
    felt.take(2)
    felt.play("2 8H, 3 5H, 4 6H, 1 4H")
    felt.take(1, to_waste=True)
    assert felt.fouls == []


def test_a_turn_foul_is_not_announced_before_the_right_player_has_played(felt):
    felt.play("1 4H")
    felt.take(3, felt.lay(3, "9H"))
    felt.wait(3)
    assert felt.umpire.view.match.fouls == ()
    felt.play("2 5H")
    assert [foul.kind for foul in felt.umpire.view.match.fouls] == ["out-of-turn"]


def test_a_run_of_missed_cards_leaves_those_that_were_seen_where_they_are(felt):
    felt.play("1 4H")
    felt.wait(4)
    felt.play("4 6H")
    felt.take(1, to_waste=True)
    felt.play("4 2D")
    assert felt.lines == OPENING + "p1 play 4H; p2 play ?; p3 play ?; p4 play 6H; clear; p4 play 2D"


def test_a_player_who_sits_nearer_to_the_next_place_is_soon_known_there():
    felt = Felt("kazhuta")
    evenly = felt.towards
    felt.towards = lambda seat: evenly(2.55 if seat == 2 else seat)
    for ranks in ("A234", "K567", "Q89T"):
        felt.play(", ".join(f"{seat} {rank}S" for seat, rank in enumerate(ranks, 1)))
        felt.take(1, to_waste=True)
    felt.play("1 4H, 2 5H")
    assert (felt.umpire.view.match.reminder, felt.lines[-22:]) == (None, "p1 play 4H; p2 play 5H")
    seats = felt.umpire.watch._follower._finder.seats(felt.arm(2))
    assert min(seats, key=seats.get) == 1


def test_a_card_that_is_picked_up_and_led_so_soon_that_it_only_seems_to_move_is_played(felt):
    _, strike = felt.play("1 4H, 2 9C")
    felt.wait(2)
    felt.umpire.see(Moved(felt.time, strike, felt.arm(1), strike.pose))
    felt.wait(1)
    felt.play("2 2C")
    assert felt.lines == OPENING + "p1 play 4H; p2 play 9C; p1 collect; p1 play 9C; p2 play 2C"


def test_a_reminder_of_the_turn_lets_no_other_foul_be_told_unweighed(felt):
    felt.play("1 5D, 2 KD, 3 6D, 4 7D")
    felt.take(2, to_waste=True)
    felt.play("2 9H, 3 5H, 4 6H, 1 2C")
    felt.take(2)
    felt.play("2 5C, 3 KC, 4 7C, 1 3C")
    felt.take(2, to_waste=True)
    felt.play("3 3H, 4 2H")
    log = felt.umpire.log
    last = log.deal.moves[-1]
    with log.writing():  # so that the record's referee forgives the turn, and sees only a strike
        log.deal.amend(last.id, replace(last.event, seat_sure=False), by_camera=True)
    felt.lay(2, "JD")
    assert log.deal.moves[-1].event.seat == 1
    assert not log.policy(log.deal).fouls


def test_a_card_out_of_turn_proves_no_false_strike_as_only_an_arm_says_whose_it_is(felt):
    felt.play("1 4H, 2 9C")
    felt.take(1)
    felt.play("1 4C, 2 5C, 3 KC, 4 6C")
    felt.take(3, to_waste=True)
    felt.play("3 4D, 2 9H")
    felt.wait(20)
    assert [question.kind for question in felt.umpire.log.policy(felt.umpire.log.deal).questions] == ["foul"]
    felt.deal_piles(dealer=1)
    felt.play("3 AS")
    assert not felt.match.rounds[0].losers


@pytest.mark.parametrize("apart", [0.0, 0.4])
def test_two_cards_that_come_to_light_under_one_arm_convict_nobody_when_the_table_then_stops(felt, apart):
    felt.play("1 4D, 2 KD, 3 2C")
    felt.take(2)
    felt.play("2 4C, 3 5C, 4 6C, 1 KC")
    felt.take(1, to_waste=True)
    felt.play("1 9D")
    arm = felt.arm(2)
    felt.put(arm, "9H", 0.1j)  # the next player's strike, which lies on it
    felt.wait(apart)
    felt.put(arm, "4D", 0.1j)
    felt.leave(arm)
    felt.wait(20)
    assert felt.fouls == []


def test_a_hasty_deal_that_nobody_saw_does_not_prove_the_false_strike_that_would_explain_it():
    felt = Felt("kazhuta", 3)
    felt.play("1 AS, 2 5S, 3 9S")
    felt.take(1, to_waste=True)
    felt.play("1 4C, 2 5C, 3 QH")
    felt.take(2)
    felt.play("2 3D, 3 KD, 1 4D")
    felt.take(3, to_waste=True)
    felt.play("3 7H, 1 JH")
    felt.wait(2)  # p2's queen is missed
    felt.take(2, to_waste=True)
    for _ in range(2):  # and so are two strikes
        felt.play("2 5C")
        felt.wait(3)
        felt.take(2)
    felt.play("2 AS, 3 3S, 1 4S")
    assert felt.fouls == []


def refuse_the_rule(felt):
    question = felt.umpire.view.match.questions[0]
    assert question.kind == "rule"
    answered(felt.umpire, "No")


@pytest.fixture
def attended():
    return Felt("kazhuta", live=True, attended=True)


def test_no_to_a_house_rule_does_not_make_a_foul_of_a_missed_card(attended):
    attended.play("1 AS, 3 9S")
    attended.wait(1)
    attended.play("4 2S")
    attended.wait(1)
    refuse_the_rule(attended)
    attended.play("2 KS")  # it was laid in turn, and comes to light only now
    attended.wait(4)
    attended.take(1, to_waste=True)
    assert (attended.umpire.view.match.fouls, attended.fouls) == ((), [])


def test_no_to_a_house_rule_makes_a_foul_of_what_the_table_sets_straight(attended):
    attended.take(2, attended.lay(2, "KD"))
    attended.play("1 AS")
    attended.wait(3)
    refuse_the_rule(attended)
    assert [(foul.kind, foul.seat) for foul in attended.umpire.view.match.fouls] == [("wrong-opener", 1)]


def test_a_back_that_seems_to_shift_in_the_middle_is_no_waste(felt):
    ornament = felt.put(None, None, -0.2 + 0j)
    for lead, strike, collector in (("1 4H, 2 9H", "3 2C", 2), ("2 4D, 3 9D", "4 3C", 3)):
        felt.play(f"{lead}, {strike}")
        felt.wait(0.6)
        arm = felt.arm(collector)
        felt.lift(arm, *(card for card in felt.lying if card.face_up))
        felt.umpire.see(Moved(felt.time + 0.2, ornament, arm, ornament.pose))
        felt.leave(arm)
    assert felt.lines.count("collect") == 2
    assert felt.asked == []


@pytest.mark.parametrize("taker", range(1, 7))
def test_a_hand_that_is_taken_unseen_is_found_whichever_seat_took_it(taker):
    felt = Felt("kazhuta", 6, "take-hand")
    felt.play("1 AS, 2 5S, 3 9S, 4 2S, 5 3S, 6 4S")
    felt.take(3, to_waste=True)
    left = [seat for seat in range(1, 7) if seat != taker % 6 + 1]
    felt.play(", ".join(f"{seat} {10 - seat}H" for seat in left))
    felt.take(left[0], to_waste=True)
    felt.play(", ".join(f"{seat} {10 - seat}D" for seat in left))
    assert f"p{taker} take p{taker % 6 + 1}" in felt.lines
    assert "?" not in felt.lines


def test_a_picked_up_card_that_is_later_led_to_one_side_is_played(felt):
    felt.play("1 4H, 2 9H, 3 2C")
    felt.take(2)
    felt.wait(7)
    felt.lay(2, "9H", -0.48 + 0j)
    felt.wait(3)
    assert felt.lines.endswith("p2 collect; p2 play 9H")


@pytest.mark.parametrize("glimpsed", [False, True])
def test_a_picked_up_card_that_was_glimpsed_since_proves_no_false_strike(felt, glimpsed):
    felt.play("1 4H, 2 9H, 3 2C")
    felt.take(2)
    felt.play("2 2C, 3 5C, 4 6C, 1 QC")
    felt.take(1, to_waste=True)
    felt.wait(4)
    for card in ("4H?", "9H?") if glimpsed else ():
        felt.lift(None, felt.lay(None, card, -0.7 + 0j))
    felt.play("1 5H, 2 3D")
    felt.take(1)
    felt.play("1 6H, 2 9H")
    felt.wait(20)
    assert bool(felt.umpire.view.match.fouls) != glimpsed


def test_a_wrong_pick_up_that_nobody_confirmed_gives_way_to_the_play_that_followed(felt):
    felt.play("1 4H, 2 9H, 3 2C")
    felt.take(4)
    for trick in ("2 KD, 3 5D, 4 6D, 1 7D", "2 KC, 3 5C, 4 6C, 1 7C"):
        felt.play(trick)
        felt.take(1, to_waste=True)
    assert "collect" not in felt.lines
    assert [seat.cards for seat in felt.match.view().seats] == [9, 12, 9, 10]


def test_a_stray_face_that_goes_again_by_itself_does_not_excuse_a_false_strike(felt):
    felt.play("1 4H, 2 9H, 3 2C")
    felt.take(2)
    arm = felt.arm(3)
    card = felt.put(arm, "AS", 0j)
    felt.wait(0.4)
    felt.lift(arm, card)
    felt.leave(arm)
    felt.play("2 2C, 3 5C, 4 6C, 1 QC")
    felt.take(1, to_waste=True)
    felt.play("1 KD, 2 8D, 3 6D, 4 7D")
    felt.take(1, to_waste=True)
    felt.play("1 5H, 2 3D")
    felt.take(1)
    felt.play("1 6H, 2 9H")
    felt.wait(20)
    assert [foul.kind for foul in felt.umpire.view.match.fouls] == ["false-strike"]


@pytest.mark.parametrize(("by_the_sweeper", "played"), [(False, True), (True, False)])
def test_the_twin_of_a_card_just_swept_may_be_played_to_one_side(by_the_sweeper, played):
    felt = Felt("kazhuta", 4, "packs=2")
    first = felt.play("1 AS, 2 5S, 3 9S, 4 2S")
    sweeper = felt.arm(1)
    felt.lift(sweeper, *first)
    felt.wait(1.6)
    felt.put(sweeper if by_the_sweeper else felt.arm(1), "5S", 0.39 + 0j)
    felt.wait(4)
    assert felt.lines.endswith("p1 play 5S") == played


def test_a_card_laid_far_out_counts_as_soon_as_the_next_follows_it(felt):
    felt.lay(1, "4H", 0.39 + 0j)
    felt.lay(2, "9H", 0.3 + 0j)
    assert felt.umpire.view.match.reminder is None
    assert len(felt.umpire.view.match.events) == 7


def test_a_lead_by_what_seems_the_sweepers_arm_is_the_leaders(felt):
    trick, arm = felt.play("1 KH, 2 9H, 3 2H, 4 3H"), felt.arm(3)
    felt.lift(arm, *trick)
    felt.wait(1.4)
    felt.put(arm, "4D", 0j)
    felt.wait(1)
    assert felt.umpire.view.match.reminder is None
    assert felt.lines.endswith(("p1 play 4D", "p1? play 4D"))
