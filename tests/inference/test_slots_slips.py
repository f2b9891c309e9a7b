"""Dutch and Kabloosh, when the camera misses something, makes it up, or reports it late."""

from itertools import product

import pytest

from companion.cards import JOKER
from companion.frames import Recognition
from companion.observations import Laid, Lying, Moved, Paused, Pose, Removed
from companion.umpire import commands
from tests.inference.felt import DECK, PILE, Felt, point
from tests.inference.test_slots import begin, lift_and_return, show_all, since_opening


@pytest.fixture
def felt():
    return begin()


def shift(felt, arm, seat, slot):
    card = felt.slots[seat, slot]
    felt.umpire.see(Moved(felt.time, card, arm, card.pose))


def turn(felt, seat, text):
    felt.draw(seat)
    return felt.lay(seat, text, PILE)


@pytest.mark.parametrize(("seconds", "move"), [(0.8, "replace 3"), (3.0, "discard")])
def test_a_back_that_shifts_just_before_a_discard_was_exchanged(felt, seconds, move):
    felt.draw(2)
    arm = felt.arm(2)
    shift(felt, arm, 2, 3)
    felt.wait(seconds)
    felt.put(arm, "9H", PILE)
    assert since_opening(felt) == f"p2 draw; p2 {move} 9H"


def without_a_slot(seat, slot):
    """The camera missed one card of the deal."""
    felt = Felt("kabloosh")
    fill = felt.fill
    felt.fill = lambda arm, *where: where == (seat, slot) or fill(arm, *where)
    felt.deal_slots()
    felt.fill = fill
    felt.lay(4, "7H", PILE)
    return felt


def test_a_slot_that_the_deal_did_not_show_is_found_by_its_exchange():
    felt = without_a_slot(1, 4)
    felt.draw(1)
    arm = felt.arm(1)
    felt.fill(arm, 1, 4)
    felt.wait(0.6)
    felt.put(arm, "9H", PILE)
    assert felt.lines.endswith("p1 draw; p1 replace ? 9H")


@pytest.mark.parametrize("refill_seen", [True, False])
def test_a_swap_is_seen_though_one_of_its_slots_is_new(refill_seen):
    felt = without_a_slot(3, 4)
    turn(felt, 1, "KH")
    felt.wait(3)
    arm = felt.arm(1)
    felt.lift(arm, felt.slots[2, 1])
    felt.wait(1)
    felt.fill(arm, 3, 4)
    felt.wait(0.6)
    if refill_seen:
        felt.fill(arm, 2, 1)
    felt.leave(arm)
    assert felt.lines.endswith(("p1? swap p2.1 p3.?", "p1? swap p3.? p2.1"))


def test_one_wrong_arm_does_not_give_a_new_slot_to_a_player_across_the_table():
    felt = without_a_slot(1, 4)
    turn(felt, 1, "2H")
    felt.show(1, "AS 2S 3S")
    felt.put(felt.arm(3), "4S", felt.slot_place(1, 4))
    assert felt.lines.endswith("p1 show AS 2S 3S 4S")


def test_a_drawn_card_that_is_pondered_over_the_slots_is_only_discarded(felt):
    arm = felt.arm(2)
    felt.stop(arm, DECK, took=True)
    felt.stop(arm, felt.slot_place(2, 2), seconds=0.8)
    felt.put(arm, "9H", PILE)
    assert since_opening(felt) == "p2 draw; p2 discard 9H"


def test_a_snap_by_the_next_player_is_no_turn_though_its_slot_was_not_seen_to_empty(felt):
    felt.lay(2, "5S", PILE)
    turn(felt, 2, "9H")
    assert since_opening(felt) == "p2 snap ? 5S; p2 draw; p2 discard 9H"


def test_a_snap_made_with_a_drawn_card_in_hand_is_told_by_the_discard_that_follows(felt):
    felt.draw(2)
    felt.throw(2, 3, "5S")
    felt.wait(1)
    felt.lay(2, "9H", PILE)
    assert since_opening(felt) == "p2 draw; p2 snap 3 5S; p2 discard 9H"


def test_turns_are_still_turns_after_two_were_missed():
    felt = begin(players=5)
    for seat, text in ((4, "9H"), (5, "2C"), (1, "8D")):
        turn(felt, seat, text)
        felt.wait(1)
    assert "snap" not in felt.lines
    assert felt.lines.endswith("p5 draw; p5 discard 2C; p1 draw; p1 discard 8D")


def test_a_snap_on_a_discard_that_was_missed_is_no_foul_even_when_its_player_takes_it(felt):
    felt.draw(2)
    felt.wait(2)
    felt.take(3, felt.throw(3, 1, "9C"))
    assert felt.umpire.view.match.fouls == ()


def test_a_penalty_card_shows_that_a_wrong_snap_went_back_unseen(felt):
    felt.throw(4, 3, "9C")
    felt.wait(3)
    felt.draw(4)
    felt.fill(felt.arm(4), 4, 5)
    felt.wait(1)
    turn(felt, 2, "8C")
    assert since_opening(felt) == "p4 snap 3 9C; p2 draw; p2 discard 8C"
    assert felt.fouls == [("wrong-snap", 4)]


def test_a_reach_for_the_deck_that_nothing_follows_is_no_foul(felt):
    felt.draw(4)
    felt.wait(12)
    assert since_opening(felt) == ""


def test_a_draw_just_before_the_last_discard_is_in_turn(felt):
    felt.draw(2)
    felt.draw(3)
    felt.lay(2, "8C", PILE)
    felt.wait(2)
    felt.lay(3, "2C", PILE)
    assert since_opening(felt) == "p2 draw; p2 discard 8C; p3 draw; p3 discard 2C"


def test_a_look_is_judged_by_the_power_that_stood_then(felt):
    turn(felt, 2, "QH")
    lift_and_return(felt, 2, 4)
    turn(felt, 3, "8C")
    assert since_opening(felt) == "p2 draw; p2 discard QH; p2? peek p2.4; p3 draw; p3 discard 8C"
    assert felt.match.doubts == []


def test_a_card_that_is_knocked_during_a_look_is_not_swapped(felt):
    turn(felt, 2, "QH")
    arm = felt.arm(2)
    felt.lift(arm, felt.slots[2, 4])
    shift(felt, arm, 2, 3)
    felt.wait(1)
    felt.fill(arm, 2, 4)
    assert since_opening(felt).endswith("p2? peek p2.4")


def test_a_swap_needs_only_one_slot_to_be_seen_bare(felt):
    turn(felt, 2, "JH")
    arm = felt.arm(2)
    felt.lift(arm, felt.slots[2, 1])
    felt.wait(0.8)
    shift(felt, arm, 4, 2)
    felt.wait(0.6)
    felt.fill(arm, 2, 1)
    assert since_opening(felt).endswith("p2? swap p2.1 p4.2")
    assert felt.match.doubts == []


@pytest.mark.parametrize("owner", [2, 3])
def test_straightening_a_card_raises_nothing(felt, owner):
    arm = felt.arm(2)
    felt.stop(arm, felt.slot_place(owner, 1), seconds=0.4)
    shift(felt, arm, owner, 1)
    assert (felt.fouls, felt.asked) == ([], [])


def test_a_joker_trades_with_whoever_has_their_slots_handled():
    felt = Felt("dutch", 4, "jokers=1")
    felt.deal_slots()
    felt.lay(4, "7H", PILE)
    turn(felt, 1, "JK")
    arm = felt.arm(3)
    felt.lift(arm, *(felt.slots[3, slot] for slot in range(1, 5)))
    felt.wait(1)
    for slot in range(1, 5):
        felt.fill(arm, 3, slot)
    felt.wait(1)
    turn(felt, 2, "8C")
    assert felt.lines.endswith("p1 discard JK; p1 trade p3; p2 draw; p2 discard 8C")


def test_a_face_that_is_held_over_a_shown_hand_is_not_added_to_it():
    felt = begin(players=3)
    felt.show(1, "AS 2S 3S 4S")
    felt.put(felt.arm(1), "KC", felt.slot_place(1, 2))
    felt.show(2, "AH 2H 3H KH")
    felt.show(3, "6C 7C 8C 9C")
    assert dict(felt.match.result.totals) == {0: 10, 1: 6, 2: 30}


def test_a_card_that_is_misread_as_another_shown_one_leaves_both_hands_whole():
    felt = begin(players=3)
    for seat, hand in enumerate(["AS 2S 3S 7C", "AH 2H 3H KH", "6C 7C 8C 9C"], 1):
        felt.show(seat, hand)
    assert dict(felt.match.result.totals) == {0: 13, 1: 6, 2: 30}


def test_a_taken_card_that_was_not_seen_to_turn_is_left_unread():
    felt = begin(players=3)
    felt.take(2, felt.lying[-1])
    felt.throw(2, 4, "KS", refill=True)
    for seat, hand in enumerate(["AS 2S 3S 4S", "AH 2H 3H", "6C 7C 8C 9C"], 1):
        felt.show(seat, hand)
    assert "p2 show AH 2H 3H ?" in felt.lines


def test_a_deal_begins_a_round_though_the_cards_were_not_seen_to_be_gathered():
    felt = begin(players=3)
    show_all(felt)
    felt.wait(5)
    felt.deal_slots(dealer=1)
    felt.lay(1, "4D", PILE)
    felt.draw(2)
    assert felt.lines.endswith("round dealer=p1; up 4D; p2 draw")


def test_no_slot_is_taken_for_a_deck_that_was_not_seen():
    felt = Felt("dutch", 3)
    arm = felt.arm(3)
    for card in range(12):
        felt.fill(arm, card % 3 + 1, card // 3 + 1)
    felt.wait(2)
    felt.lay(3, "7H", PILE)
    felt.umpire.see(Paused(felt.time, felt.arm(1), point(DECK), 0.3, took=True))
    felt.wait(2)
    felt.lay(1, "5D", PILE)
    show_all(felt)
    assert dict(felt.match.result.totals) == {0: 10, 1: 6, 2: 30}


@pytest.mark.parametrize(("players", "unseen"), [(3, 2), (4, 3), (5, 5), (6, 2)])
def test_no_other_cards_stand_in_for_a_hand_that_is_out_of_view(players, unseen):
    felt = Felt("dutch", players)
    arm = felt.arm(players)
    for slot, seat in product(range(1, 5), range(1, players + 1)):
        if seat != unseen:
            felt.fill(arm, seat, slot)
    felt.put(arm, None, DECK)
    felt.lay(players, "7H", PILE)
    felt.wait(2)
    turn(felt, 1, "5D")
    assert felt.lines == "up 7H; p1 draw; p1 discard 5D"


def test_a_hand_that_is_picked_up_at_the_showdown_is_not_scored_as_empty():
    felt = begin(players=3)
    felt.lift(felt.arm(3), *(felt.slots[3, slot] for slot in range(1, 5)))
    felt.wait(10)
    felt.show(1, "AS 2S 3S 4S")
    felt.show(2, "AH 2H 3H KH")
    assert not felt.match.result.finished


def test_a_draw_after_a_jack_that_was_missed_is_no_foul():
    felt = begin("kabloosh")
    felt.wait(3)
    turn(felt, 1, "9H")
    felt.wait(3)
    turn(felt, 2, "2C")
    assert felt.fouls == []
    assert "p1? draw; p1 discard 9H; p2 draw" in felt.lines


def test_a_short_hand_takes_nothing_from_its_neighbours_when_the_table_is_found_again():
    felt = begin()
    for slot, text in enumerate(["5S", "5C", "5H"], 1):
        felt.throw(2, slot, text)
    felt.umpire.follow_afresh()
    turn(felt, 2, "8C")
    for seat, hand in enumerate(["AS 2S 3S 4S", "AH", "6C 7C 9C 10C", "AD 2D 3D 4D"], 1):
        felt.show(seat, hand)
    assert dict(felt.match.result.totals) == {0: 10, 1: 1, 2: 32, 3: 10}


def test_a_taken_card_that_comes_back_out_of_a_slot_is_not_surely_thrown_back(felt):
    felt.take(2, felt.lying[-1])
    felt.wait(4)
    felt.throw(2, 1, "5D")
    assert felt.fouls == []


def test_a_taken_card_that_comes_back_after_a_draw_is_not_surely_thrown_back():
    felt = begin("kabloosh")
    felt.take(2, felt.lying[-1])
    felt.wait(3)
    felt.draw(2)
    felt.lay(2, "5D", PILE)
    assert felt.fouls == []


@pytest.mark.parametrize("stop_reported_first", [True, False])
def test_a_hand_that_rests_by_the_deck_after_its_discard_has_not_drawn_out_of_turn(felt, stop_reported_first):
    felt.draw(2)
    arm = felt.arm(2)
    resting = Paused(felt.time + 1.2, arm, point(DECK), 0.4, took=True)
    if stop_reported_first:
        felt.umpire.see(resting)
    felt.put(arm, "9H", PILE)
    felt.wait(1.6)
    if not stop_reported_first:
        felt.umpire.see(resting)
    felt.throw(2, 1, "9S")
    felt.stop(arm, DECK, seconds=1.0)
    felt.leave(arm)
    for seat, text in ((3, "2C"), (4, "8D"), (1, "3C"), (2, "4C"), (3, "6C")):
        felt.wait(2)
        turn(felt, seat, text)
    assert felt.fouls == []


def test_a_call_is_no_foul_when_the_turn_before_it_is_withdrawn(felt):
    felt.wait(2)
    card = felt.lay(2, "9H", PILE)
    felt.umpire.do(commands.call(2))
    felt.lift(felt.arm(2), card)
    felt.wait(3)
    assert felt.fouls == []


def test_a_call_after_a_missed_discard_is_not_put_a_lap_back():
    felt = Felt("kabloosh", 3)
    felt.deal_slots()
    felt.lay(3, "7H", PILE)
    for seat, text in zip((1, 2, 3) * 3, ("2D", "3D", "4D", "5D", "6D", "8D", "9D", "10D"), strict=False):
        turn(felt, seat, text)
    felt.draw(3)
    felt.wait(3)
    felt.umpire.do(commands.call(0))
    felt.wait(2)
    for seat, hand in enumerate(["5S 2S 3S 4S", "AH 2H 3H 4H", "6C 7C 8C 9C"], 1):
        felt.show(seat, hand)
    assert "p2 discard 10D" in felt.lines
    assert dict(felt.match.result.points) == {0: -1, 1: 1}


def test_a_snap_whose_face_was_missed_shows_in_the_slot_that_it_left(felt):
    arm = felt.arm(3)
    felt.lift(arm, felt.slots.pop((3, 2)))
    felt.wait(0.4)
    felt.stop(arm, PILE)
    felt.leave(arm)
    felt.wait(5)
    turn(felt, 2, "8C")
    assert felt.lines.endswith("p3 snap 2 ?; p2 draw; p2 discard 8C")


def test_a_discard_that_lands_just_after_a_snap_is_kept_though_its_draw_was_missed(felt):
    felt.wait(3)
    arm = felt.arm(3)
    felt.lift(arm, felt.slots.pop((3, 2)))
    felt.wait(0.4)
    felt.put(arm, "5S", PILE)
    felt.time += 0.1
    felt.lay(2, "8C?", PILE)
    assert since_opening(felt) == "p3 snap 2 5S; p2 draw; p2 discard 8C?"


def test_a_back_that_goes_without_a_trip_to_the_pile_is_no_snap(felt):
    felt.lift(felt.arm(3), felt.slots.pop((3, 2)))
    felt.wait(6)
    turn(felt, 2, "8C")
    assert "snap" not in felt.lines


def test_a_card_too_many_that_is_plainly_shown_is_counted():
    felt = begin(players=3)
    felt.show(1, "AS 2S 3S 4S")
    felt.lay(1, "KS", felt.slot_place(1, 5))  # a penalty card that was never seen to come
    felt.show(2, "AH 2H 3H 5H")
    felt.show(3, "6C 7C 8C 9C")
    assert dict(felt.match.result.totals) == {0: 25, 1: 11, 2: 30}


def test_a_call_is_not_too_early_because_the_camera_withdrew_a_turn():
    felt = Felt("kabloosh", 3)
    felt.deal_slots()
    felt.lay(3, "7H", PILE)
    for seat, text in zip((1, 2, 3) * 2, ("2H", "3H", "4H", "5H", "6H", "8H"), strict=True):
        turn(felt, seat, text)
    felt.umpire.do(commands.call(0))
    log = felt.umpire.log
    with log.writing():
        for line in log.deal.moves[1:7]:
            log.deal.remove(line.id, by_camera=True)
    felt.umpire.watch.note_writing()
    assert (felt.fouls, felt.asked) == ([], [("early-call", 1)])


@pytest.mark.parametrize("same_visit", [True, False])
def test_a_face_beside_the_pile_or_second_in_one_visit_is_no_wrong_snap(felt, same_visit):
    felt.draw(2)
    arm = felt.arm(2)
    felt.put(arm, "9H", PILE)
    felt.wait(0.4)
    arm = arm if same_visit else felt.arm(2)
    felt.lift(arm, felt.slots.pop((2, 1)))
    felt.put(arm, "KC", PILE if same_visit else PILE + 0.17j)
    assert felt.fouls == []


def test_a_penalty_card_confirms_a_wrong_snap_that_fell_beside_the_pile(felt):
    arm = felt.arm(3)
    felt.lift(arm, felt.slots.pop((3, 1)))
    card = felt.put(arm, "KC", PILE + 0.17j)
    felt.leave(arm)
    felt.send_back(3, 1, card)
    assert felt.fouls == [("wrong-snap", 3)]


def test_a_slot_card_that_was_back_in_its_place_is_not_the_face_that_landed(felt):
    arm = felt.arm(3)
    felt.lift(arm, felt.slots.pop((3, 1)))
    felt.wait(0.6)
    felt.fill(arm, 3, 1)
    felt.wait(0.6)
    felt.lift(arm, felt.put(arm, "KC", PILE))
    assert felt.fouls == []


def test_rearranging_with_a_stop_at_the_other_slot_raises_no_question(felt):
    arm = felt.arm(3)
    felt.lift(arm, felt.slots.pop((3, 1)))
    felt.wait(0.4)
    felt.stop(arm, felt.slot_place(3, 2), seconds=0.6)
    felt.wait(0.4)
    felt.fill(arm, 3, 1)
    assert (felt.fouls, felt.asked) == ([], [])


@pytest.mark.parametrize(("hand", "asked"), [("AS 2S 3S 9S?", True), ("8S 9S 10S 2S?", False)])
def test_an_unsure_card_in_the_showdown_is_asked_about_if_it_could_change_who_won(felt, hand, asked):
    for seat, cards in enumerate([hand, "AH 2H 3H 4H", "9D 10D JD QD", "9C 10C JC QC"], 1):
        felt.show(seat, cards)
    assert felt.match.rounds[0].winners == (1,)
    questions = felt.umpire.view.match.questions
    assert [question.kind for question in questions] == ["card"] * asked + ["caller"]
    for question in questions:
        felt.umpire.do(commands.answer(question.event.id, question.kind, 0))
    assert felt.umpire.view.match.questions == ()


def test_a_snap_that_is_timed_after_its_own_taking_is_not_late(felt):
    snapper = felt.arm(3)
    felt.lift(snapper, felt.slots.pop((3, 1)))
    felt.wait(1)
    card = felt.put(snapper, "5S", PILE)
    felt.umpire.see(Removed(felt.time - 0.6, (card,), felt.arm(2)))
    felt.wait(2)
    assert since_opening(felt) == "p3 snap 1 5S; p2 take"


def test_two_seats_that_the_table_passes_over_may_have_snapped_their_last_cards_unseen(felt):
    felt.take(4, felt.lying[-1])
    felt.throw(4, 1, "KS", refill=True)
    turn(felt, 1, "2C")
    turn(felt, 4, "3C")
    assert felt.fouls == []


def test_a_snap_that_seems_to_come_from_anothers_slot_accuses_nobody(felt):
    arm = felt.arm(3)
    felt.lift(arm, felt.slots.pop((2, 1)))
    felt.wait(0.6)
    felt.put(arm, "5S", PILE)
    felt.wait(2)
    for seat, hand in enumerate(["AS 2S 3S 4S", "AH 2H 3H", "6C 7C 8C 9C", "AD 2D 3D 4D"], 1):
        felt.show(seat, hand)
    assert felt.fouls == []


def test_a_taken_card_that_is_seen_again_in_the_same_hand_is_not_surely_thrown_back():
    felt = begin("kabloosh")
    felt.wait(2)
    arm = felt.arm(2)
    felt.lift(arm, felt.lying[-1])
    felt.wait(1.2)
    felt.put(arm, "5D", PILE)
    felt.wait(1.6)
    felt.put(arm, "KS", PILE)
    felt.leave(arm)
    felt.draw(3)
    assert felt.fouls == []


def test_a_late_snap_from_no_slot_in_sight_is_asked_about_and_not_put_first(felt):
    felt.draw(2)
    felt.put(felt.arm(2), "8C", PILE)
    felt.wait(0.2)
    felt.put(felt.arm(4), "5S", PILE)
    assert since_opening(felt) == "p2 draw; p2 discard 8C; p4? snap ? 5S"
    assert (felt.fouls, felt.asked) == ([], [("late-snap", 4)])


def test_a_card_that_is_thrown_back_by_way_of_the_slots_is_called(felt):
    felt.take(2, felt.lying[-1])
    arm = felt.arm(2)
    felt.stop(arm, felt.slot_place(2, 1), took=True)
    card = felt.put(arm, "5D", PILE)
    felt.leave(arm)
    felt.wait(1)
    felt.take(2, card)
    felt.throw(2, 1, "KS", refill=True)
    assert felt.fouls == [("thrown-back", 2)]


def test_of_two_faces_that_come_with_one_arm_the_sure_one_is_the_move(felt):
    felt.draw(2)
    arm = felt.arm(2)
    felt.put(arm, "10C?", PILE - 0.04)
    felt.put(arm, "7C", PILE)
    assert since_opening(felt) == "p2 draw; p2 discard 7C"


def swap_across(felt, first, second):
    """The camera loses the arm on its way, and again on its way back."""
    felt.lift(felt.arm(first[0]), felt.slots[first])
    felt.wait(0.8)
    shift(felt, felt.arm(second[0]), *second)
    felt.wait(0.8)
    felt.fill(felt.arm(first[0]), *first)
    felt.wait(1.6)


@pytest.mark.parametrize(("card", "line"), [("JH", "; p2? swap p2.1 p4.2"), ("9H", "")])
def test_a_swap_by_an_arm_that_was_lost_is_written_where_a_power_allows_it(felt, card, line):
    turn(felt, 2, card)
    swap_across(felt, (2, 1), (4, 2))
    assert since_opening(felt).startswith(f"p2 draw; p2 discard {card}{line}")
    assert ("illegal-swap", 2) not in felt.asked


def test_a_swap_that_is_put_back_is_asked_about():
    felt = begin("kabloosh")
    for _ in range(2):
        swap_across(felt, (2, 1), (4, 2))
    assert (felt.fouls, felt.asked) == ([], [("illegal-swap", 2)])


@pytest.mark.parametrize("snapped", [True, False])
def test_a_hand_whose_count_was_lost_is_empty_only_if_it_was_played_out(snapped):
    felt = begin(players=3)
    felt.hide(8)
    felt.slots = {
        where: next(card for card in felt.lying if card.pose == old.pose) for where, old in felt.slots.items()
    }
    turn(felt, 3, "9D")
    for slot, text in enumerate(["9S", "9H", "9C"], 1):
        felt.throw(2, slot, text)
    turn(felt, 1, "6D")
    if snapped:
        felt.throw(2, 4, "6S")
    else:
        felt.wait(4)
        felt.lift(felt.arm(2), felt.slots[2, 4])
    felt.wait(4)
    felt.show(1, "AS 2S 3S 4S")
    felt.show(3, "6C 7C 8C 10C")
    assert felt.match.result.winners == ((1,) if snapped else ())


def test_a_look_that_is_due_is_its_owners_though_the_arm_may_be_anothers(felt):
    turn(felt, 2, "QH")
    shift(felt, felt.arm(3, sure=False), 2, 4)
    assert since_opening(felt).endswith("p2? peek p2.4")


def test_a_look_is_not_lost_because_the_arm_stopped_at_another_slot(felt):
    turn(felt, 2, "QH")
    lift_and_return(felt, 2, 4, stop_at=felt.slot_place(2, 2), seconds=0.4)
    assert since_opening(felt).endswith("p2? peek p2.4")


def test_the_dealer_is_not_reminded_while_the_first_discard_is_turned_up():
    felt = Felt("dutch")
    felt.deal_slots()
    arm = felt.arm(4)
    felt.stop(arm, DECK, took=True)
    felt.wait(1)
    assert felt.umpire.view.match.events == ()
    felt.put(arm, "7H", PILE)
    assert felt.lines == "up 7H"


def test_a_long_reach_to_a_card_is_no_look_by_its_owner(felt):
    turn(felt, 2, "QH")
    arm = felt.arm(4)
    felt.stop(arm, felt.slot_place(2, 4), seconds=1.0)
    shift(felt, arm, 2, 4)
    assert felt.asked == [("illegal-peek", 4)]


def test_an_arm_that_only_brushes_anothers_card_is_not_asked_about(felt):
    shift(felt, felt.arm(4), 2, 4)
    assert since_opening(felt) == ""


def test_a_look_that_was_only_asked_about_gives_no_card_to_an_empty_hand():
    felt = begin("dutch", 3)
    lift_and_return(felt, 2, 1, by=3)
    for slot, text in enumerate(["5S", "5H", "5C"], 1):
        felt.throw(3, slot, text)
    turn(felt, 2, "6D")
    felt.throw(3, 4, "6S")
    felt.wait(4)
    felt.show(1, "AS 2S 3S 4S")
    felt.show(2, "6C 7C 8C 10C")
    assert (felt.asked, felt.match.result.winners) == ([("illegal-peek", 3)], (2,))


@pytest.mark.parametrize(("packs", "snapped"), [(2, True), (2, False), (1, False)])
def test_a_card_snapped_onto_its_twin_only_seems_to_move_it(packs, snapped):
    felt = begin("dutch", 4, f"packs={packs}")
    top, arm = felt.lying[-1], felt.arm(3)
    if snapped:
        felt.lift(arm, felt.slots[3, 2])
        felt.wait(0.4)
    felt.umpire.see(Moved(felt.time, top, arm, top.pose))
    felt.leave(arm)
    assert since_opening(felt) == ("p3 snap 2 5D" if snapped else "")


def test_a_twin_that_lands_at_once_by_another_arm_is_a_snap():
    felt = begin("dutch", 4, "packs=2")
    felt.lay(3, "5D", PILE)
    assert since_opening(felt) == "p3 snap ? 5D"


def with_a_known_card(power):
    """The second player holds the 5♦, and the third then discards this."""
    felt = begin("dutch", 3)
    felt.take(2, felt.lying[-1])
    felt.throw(2, 1, "9H", refill=True)
    turn(felt, 3, power)
    turn(felt, 1, "8D")
    felt.wait(4)
    return felt


@pytest.mark.parametrize(
    ("power", "third_hand", "finished"),
    [("JH", "5D 9C 9D 9S", True), ("JH", "6D 9C 9D 9S", False), ("10H", "5D 9C 9D 9S", False)],
)
def test_a_known_card_in_another_hand_shows_a_swap_that_was_allowed_and_missed(power, third_hand, finished):
    felt = with_a_known_card(power)
    felt.show(1, "6C 7C 8C 10C")
    felt.show(2, "AS 2S 3S 4S")
    felt.show(3, third_hand)
    assert felt.match.result.finished == finished
    assert felt.fouls == []
    assert not finished or "p3 swap p2.? p3.?" in felt.lines


def test_a_discard_that_turns_up_in_a_hand_was_taken_unseen():
    felt = begin("dutch", 3)
    felt.wait(2)
    felt.throw(2, 1, "9H", refill=True)
    turn(felt, 3, "8D")
    felt.wait(4)
    felt.show(1, "6C 7C 8C 10C")
    felt.show(2, "5D AS 2S 3S")
    felt.show(3, "9C 9D 9S 10S")
    assert since_opening(felt).startswith("p2 take; p2 replace 1 9H")
    assert felt.match.result.winners == (1,)


def test_a_hand_that_was_shown_early_is_shown_again_after_a_swap():
    felt = begin("dutch", 3)
    turn(felt, 2, "JH")
    felt.show(1, "AS 2S 3S KS")
    arm = felt.arm(2)
    felt.lift(arm, felt.slots[2, 1])
    felt.wait(0.6)
    felt.lift(arm, felt.slots[1, 4])
    felt.fill(arm, 1, 4)
    felt.wait(0.6)
    felt.fill(arm, 2, 1)
    felt.wait(4)
    felt.turn(1, 4, "4S")
    felt.show(2, "KS 7C 8C 10C")
    felt.show(3, "9C 9D 9S 10S")
    assert felt.match.result.totals[0] == 10


def test_the_draw_of_a_penalty_card_gets_no_reminder(felt):
    card, arm = felt.throw(4, 3, "9C"), felt.arm(4)
    felt.lift(arm, card)
    felt.wait(0.4)
    felt.fill(arm, 4, 3)
    felt.stop(felt.arm(4), DECK, took=True)
    felt.wait(0.8)
    assert felt.umpire.view.match.reminder is None


def test_a_pattern_that_passes_for_a_joker_before_the_deal_is_no_showdown():
    felt = Felt("kabloosh", 5)
    pattern = Lying(99, Pose((320, -70), 0.0), True, Recognition(JOKER, 0.4, sure=False))
    felt.umpire.see(Laid(felt.time, pattern, None))
    felt.wait(5)
    assert felt.umpire.view.match.events == ()


def test_the_pile_is_found_again_if_its_first_card_was_misplaced():
    felt = Felt("kabloosh")
    felt.deal_slots()
    felt.take(1, felt.lay(4, "7H", PILE + 0.4))
    felt.take(2, felt.lay(1, "4S", DECK))
    felt.lay(2, "8S", DECK)
    felt.wait(2)
    felt.lay(3, "AH", DECK)
    assert felt.lines.endswith("p2 take; p2 replace ? 8S; p3 draw; p3 discard AH")


@pytest.mark.parametrize("drawn", [False, True])
def test_a_card_that_shows_again_from_under_the_top_one_is_the_sign_of_a_take(felt, drawn):
    felt.wait(1)
    felt.lay(2, "7H", PILE)
    if drawn:
        felt.draw(2)
    felt.wait(1)
    felt.throw(2, 1, "9H", refill=True)
    assert since_opening(felt) == f"p2 {'draw' if drawn else 'take'}; p2 replace 1 9H"
