import pytest

from companion.umpire import commands
from tests.inference.felt import PILE, Felt

OPENING = "up 7H; p1 draw; p1 discard 5D"


def begin(game="dutch", players=4, *options):
    felt = Felt(game, players, *options)
    felt.deal_slots()
    felt.lay(players, "7H", PILE)
    felt.draw(1)
    felt.lay(1, "5D", PILE)
    return felt


@pytest.fixture
def felt():
    return begin()


def since_opening(felt):
    assert felt.lines.startswith(OPENING)
    return felt.lines.removeprefix(OPENING).removeprefix("; ")


@pytest.mark.parametrize("players", [3, 4, 5])
def test_slots_are_found_from_the_deal_and_numbered_from_the_owners_left(players):
    felt = begin(players=players)
    felt.throw(3, 2, "5S")
    felt.draw(2)
    felt.throw(2, 4, "9H", refill=True)
    assert since_opening(felt) == "p3 snap 2 5S; p2 draw; p2 replace 4 9H"


def test_a_take_goes_into_a_slot(felt):
    felt.take(2, felt.lying[-1])
    felt.throw(2, 1, "KS", refill=True)
    assert since_opening(felt) == "p2 take; p2 replace 1 KS"


def test_a_discard_shows_a_draw_that_was_not_seen(felt):
    felt.wait(1)
    felt.lay(2, "8C", PILE)
    felt.wait(1)
    felt.throw(3, 1, "2C", refill=True)
    assert since_opening(felt) == "p2 draw; p2 discard 8C; p3 draw; p3 replace 1 2C"


@pytest.mark.parametrize("seat", [2, 4])
def test_a_wrong_snap_goes_back_and_its_penalty_card_is_no_draw(felt, seat):
    felt.send_back(seat, 3, felt.throw(seat, 3, "9C"))
    felt.draw(2)
    felt.lay(2, "8C", PILE)
    assert since_opening(felt) == f"p{seat} snap 3 9C; p2 draw; p2 discard 8C"
    assert felt.fouls == [("wrong-snap", seat)]


def race(felt, gap):
    felt.draw(2)
    snapper = felt.arm(3)
    felt.lift(snapper, felt.slots.pop((3, 1)))
    felt.put(felt.arm(2), "8C", PILE, slack=0.04)
    felt.time += gap
    return felt.put(snapper, "5S", PILE, slack=0.04)


def test_a_late_snap_is_asked_about_and_once_confirmed_says_how_late(felt):
    race(felt, 0.08)
    felt.wait(5)
    (question,) = felt.umpire.view.match.questions
    assert felt.umpire.view.match.fouls == ()
    felt.umpire.do(commands.answer(question.event.id, question.kind, 0))
    assert felt.fouls == [("late-snap", 3)]
    assert "0.08 s" in felt.match.fouls[0].reason


def test_a_race_too_close_to_time_is_kept_as_the_cards_lie_and_is_only_asked_about(felt):
    race(felt, 0.01)
    assert since_opening(felt) == "p2 draw; p2 discard 8C; p3? snap 1 5S"
    assert (felt.fouls, felt.asked) == ([], [("late-snap", 3)])


def test_the_table_settles_a_close_race_by_sending_the_card_back(felt):
    felt.send_back(3, 1, race(felt, 0.03))
    felt.draw(3)
    felt.lay(3, "2C", PILE)
    assert felt.fouls == [("late-snap", 3)]


def test_a_foul_that_has_been_told_stays_told_as_its_card_goes_back(felt):
    card = race(felt, 0.5)
    felt.wait(5)
    (told,) = felt.umpire.view.match.fouls
    felt.lift(felt.arm(3), card)
    assert [foul.event for foul in felt.umpire.view.match.fouls] == [told.event]


def test_a_card_beside_the_slots_is_no_penalty_unless_it_came_from_the_deck(felt):
    felt.throw(4, 3, "9C")
    felt.wait(1)
    felt.fill(felt.arm(4), 4, 5)
    felt.wait(5)
    assert felt.fouls == []


def test_a_table_that_ignores_a_wrong_snap_is_followed(felt):
    card = felt.throw(4, 3, "9C")
    felt.wait(3)
    felt.take(2, card)
    felt.throw(2, 1, "KS", refill=True)
    assert felt.lines.endswith("p4 snap 3 9C?; p2 take; p2 replace 1 KS")
    assert (felt.fouls, felt.asked) == ([], [("wrong-snap", 4)])


def test_two_stops_at_the_deck_out_of_turn_get_a_reminder_and_accuse_nobody(felt):
    felt.draw(4)
    assert "P2" in felt.umpire.view.match.reminder
    felt.draw(4, took=False)
    felt.draw(2)
    assert (since_opening(felt), felt.fouls) == ("p2 draw", [])


def test_a_snap_that_is_misread_in_both_rank_and_suit_accuses_nobody(felt):
    felt.throw(3, 2, "2D")  # the 5♦ is down, and no other card of that rank looks like this one
    felt.wait(5)
    assert felt.umpire.view.match.fouls == ()


@pytest.mark.parametrize(("aside", "flashed"), [(0, True), (0.6, False)])
def test_a_deal_is_seen_though_a_card_is_flashed_or_the_camera_is_aimed_aside(aside, flashed):
    felt = begin()
    for turn in range(1, 9):
        felt.draw(turn % 4 + 1)
        felt.lay(turn % 4 + 1, f"{turn + 1}C", PILE)
    felt.wait(5)
    arm = felt.arm(1)
    for card in range(16):
        felt.put(arm, None, aside + felt.slot_place((card + 1) % 4 + 1, card // 4 + 1))
        felt.wait(0.2)
        if flashed and card == 8:
            felt.lift(arm, felt.put(arm, "KC", 0.3 + 0.3j))
    felt.leave(arm)
    assert felt.lines.endswith("round dealer=p1")


def test_a_draw_out_of_turn_that_nothing_bears_out_is_withdrawn(felt):
    felt.draw(4)
    felt.draw(2)
    assert since_opening(felt) == "p2 draw"


def test_a_hand_that_only_touches_the_deck_may_still_take(felt):
    top = felt.lying[-1]
    felt.draw(2, took=None)
    felt.take(2, top)
    assert since_opening(felt) == "p2 take"


def test_a_taken_card_is_thrown_back(felt):
    felt.take(2, felt.lying[-1])
    felt.take(2, felt.lay(2, "5D", PILE))
    felt.throw(2, 1, "KS", refill=True)
    assert felt.fouls == [("thrown-back", 2)]


def test_a_card_that_goes_back_without_leaving_the_table_is_thrown_back_once_it_is_let_go(felt):
    felt.wait(1)
    arm = felt.arm(2)
    felt.lift(arm, felt.lying[-1])
    felt.wait(1.8)
    card = felt.put(arm, "5D", PILE)
    felt.leave(arm)
    felt.wait(1.4)
    felt.take(2, card)
    felt.throw(2, 1, "KS", refill=True)
    assert felt.fouls == [("thrown-back", 2)]


def test_squaring_the_pile_is_no_take(felt):
    arm = felt.arm(3)
    felt.lift(arm, felt.lying[-1])
    felt.put(arm, "5D", PILE)
    felt.leave(arm)
    assert since_opening(felt) == ""


def lift_and_return(felt, seat, slot, stop_at=None, seconds=0.3, by=None):
    arm = felt.arm(by or seat)
    felt.lift(arm, felt.slots[seat, slot])
    felt.wait(0.6)
    if stop_at is not None:
        felt.stop(arm, stop_at, seconds=seconds)
    felt.fill(arm, seat, slot)
    felt.leave(arm)


def test_a_look_at_a_slot_card_is_only_a_question(felt):
    lift_and_return(felt, 3, 2, stop_at=felt.slot_place(3, 2), seconds=0.6)
    assert since_opening(felt) == "p3? peek p3.2"
    assert felt.fouls == []


def test_an_abandoned_snap_is_not_even_a_question(felt):
    lift_and_return(felt, 3, 2, stop_at=felt.slot_place(3, 2) / 2)
    assert since_opening(felt) == ""


@pytest.mark.parametrize(("other", "lines"), [((3, 4), ""), ((2, 1), "p3? swap p3.1 p2.1")])
def test_a_swap_is_written_only_between_hands(felt, other, lines):
    arm = felt.arm(3)
    for slot in ((3, 1), other):
        felt.lift(arm, felt.slots[slot])
        felt.wait(0.4)
    for slot in (other, (3, 1)):
        felt.fill(arm, *slot)
        felt.wait(0.4)
    assert since_opening(felt) == lines


@pytest.mark.parametrize("penalised", [False, True])
def test_a_card_turned_up_and_down_again_is_asked_about_unless_a_penalty_card_follows(felt, penalised):
    felt.turn(3, 1, "QD")
    felt.wait(1)
    felt.turn(3, 1, None)
    if penalised:
        felt.draw(3)
        felt.fill(felt.arm(3), 3, 5)
    exposed = [("exposed-card", 3)]
    assert (felt.fouls, felt.asked) == ((exposed, []) if penalised else ([], exposed))


def test_a_drawn_card_held_over_the_slots_is_not_exposed(felt):
    felt.draw(2)
    felt.turn(2, 1, "QD")
    felt.turn(2, 1, None)
    felt.lay(2, "QD", PILE)
    assert felt.fouls == []


def show_all(felt):
    for seat, hand in enumerate(["AS 2S 3S 4S", "AH 2H 3H KH", "6C 7C 8C 9C"], 1):
        felt.show(seat, hand)


def test_the_showdown_is_added_up_and_a_deal_begins_the_next_round():
    felt = begin(players=3)
    show_all(felt)
    assert dict(felt.match.result.totals) == {0: 10, 1: 6, 2: 30}
    felt.lift(felt.arm(1), *felt.lying)
    felt.deal_slots(dealer=1)
    felt.lay(1, "4D", PILE)
    felt.draw(2)
    assert felt.lines.endswith("round dealer=p1; up 4D; p2 draw")


def test_a_card_that_was_not_seen_to_turn_is_asked_about():
    felt = begin(players=3)
    felt.show(1, "AS 2S 3S")
    felt.show(2, "AH 2H 3H KH")
    assert since_opening(felt) == "p1 show AS 2S 3S ?; p2 show AH 2H 3H KH"


def test_an_empty_hand_is_shown_in_its_turn():
    felt = Felt("dutch", 3)
    felt.deal_slots()
    felt.lay(3, "5H", PILE)
    for slot, text in enumerate(["5S", "5D", "5C"], 1):
        felt.throw(2, slot, text)
    felt.draw(1)
    felt.lay(1, "9D", PILE)
    felt.throw(2, 4, "9S")
    felt.show(1, "AS 2S 3S 4S")
    felt.show(3, "6C 7C 8C 9C")
    assert felt.lines.endswith("p1 show AS 2S 3S 4S; p2 show; p3 show 6C 7C 8C 9C")


def test_play_is_picked_up_after_a_pause():
    felt = begin(players=3)
    felt.umpire.do(commands.pause())
    felt.lay(2, "8C", PILE)
    felt.umpire.do(commands.resume())
    felt.draw(3)
    felt.throw(3, 2, "2C", refill=True)
    show_all(felt)
    assert "lost-track; p3 draw; p3 replace 2 2C" in felt.lines
    assert felt.match.result.winners == (1,)


def test_a_deck_whose_backs_cannot_be_seen_is_still_followed():
    felt = Felt("kabloosh", 3)
    felt.lay(3, "7H", PILE)
    felt.draw(1, took=None)
    felt.lay(1, "5D", PILE)
    for seat, hand in enumerate(["AS 2S 3S 4S", "AH 2H 3H KH", "6C 7C 8C 9C"], 1):
        for slot, text in enumerate(hand.split(), 1):
            felt.lay(seat, text, felt.slot_place(seat, slot))
    assert felt.lines.startswith(OPENING)
    assert felt.match.result.winners == (0,)


def test_the_first_player_may_turn_up_the_first_discard():
    felt = Felt("dutch")
    felt.deal_slots()
    felt.draw(1)
    felt.lay(1, "7H", PILE)
    felt.draw(1)
    felt.lay(1, "5D", PILE)
    assert felt.lines == OPENING


def test_a_snap_that_does_not_read_the_same_again_stays_unsure():
    felt = Felt("dutch", read_again=lambda jpeg, card: False)
    felt.deal_slots()
    felt.lay(4, "7H", PILE)
    felt.send_back(3, 1, felt.throw(3, 1, "9C"))
    felt.wait(3)
    written = len(felt.umpire.store.entries(felt.umpire.view.match.id, 1))
    felt.wait(3)
    assert felt.fouls == []
    assert len(felt.umpire.store.entries(felt.umpire.view.match.id, 1)) == written


def test_two_snaps_too_close_to_call_are_a_question_where_only_the_first_counts():
    felt = Felt("dutch", 4, "first-snap-only")
    felt.deal_slots()
    felt.lay(4, "7H", PILE)
    for seat, text in ((2, "7S"), (3, "7C")):
        arm = felt.arm(seat)
        felt.lift(arm, felt.slots.pop((seat, 1)))
        felt.put(arm, text, PILE)
        felt.time += 0.02
    assert felt.fouls == []
    assert [doubt.kind for doubt in felt.match.doubts] == ["unconfirmed"]


def test_a_match_may_begin_after_the_deal():
    felt = Felt("dutch")
    felt.umpire.end_match()
    felt.deal_slots()
    felt.lay(4, "7H", PILE)
    felt.umpire.start(felt.header)
    felt.draw(1)
    felt.lay(1, "5D", PILE)
    assert felt.lines == OPENING


def test_a_snap_that_hides_the_top_discard_is_no_take(felt):
    top, arm = felt.lying[-1], felt.arm(3)
    felt.lift(arm, felt.slots.pop((3, 1)))
    felt.wait(0.6)
    felt.lift(arm, top)
    felt.put(arm, "5S", PILE)
    assert since_opening(felt) == "p3 snap 1 5S"


def test_a_face_that_comes_and_goes_with_no_slot_emptied_is_no_wrong_snap(felt):
    card = felt.lay(3, "9C", PILE)
    felt.wait(1.4)
    felt.take(3, card)
    assert felt.fouls == []


def announced(felt):
    return [(foul.kind, foul.seat + 1) for foul in felt.umpire.view.match.fouls]


def snap_after_a_discard(felt, seconds):
    felt.draw(2)
    late = felt.arm(4)
    felt.lift(late, felt.slots.pop((4, 1)))
    felt.put(felt.arm(2), "9H", PILE)
    felt.wait(seconds)
    felt.put(late, "5C", PILE)
    felt.wait(5)


def test_a_snap_that_loses_a_race_is_announced_while_it_still_lies_there(felt):
    snap_after_a_discard(felt, 0.2)
    assert announced(felt) == [("late-snap", 4)]


def test_a_slow_late_snap_is_a_question_since_one_misread_card_would_explain_it(felt):
    snap_after_a_discard(felt, 1.6)
    assert announced(felt) == []
    assert [question.kind for question in felt.umpire.view.match.questions] == ["foul"]


def test_a_question_that_nobody_answers_goes_away_as_play_goes_on(felt):
    snap_after_a_discard(felt, 1.6)
    for seat, text in zip((3, 4, 1, 2, 3), ("2S", "3S", "4S", "6S", "8S"), strict=True):
        felt.draw(seat)
        felt.lay(seat, text, PILE)
    assert felt.umpire.view.match.questions == ()


def test_a_drawn_card_that_is_seen_in_the_fingers_does_not_begin_the_showdown(felt):
    felt.draw(2)
    felt.lay(2, "QS", 0.3 * felt.towards(2))
    felt.lay(2, "9H", PILE)
    felt.draw(3)
    felt.lay(3, "8C", PILE)
    felt.show(2, "AS 2S 3S 4S")
    assert since_opening(felt) == "p2 draw; p2 discard 9H; p3 draw; p3 discard 8C; p2 show AS 2S 3S 4S"


def test_two_plain_cards_on_one_spot_are_both_played_though_one_arm_seems_to_have_laid_them(felt):
    felt.draw(2)
    felt.lift(felt.arm(3), felt.slots[3, 1])
    arm = felt.arm(2)
    felt.put(arm, "5S", PILE)
    felt.put(arm, "9H", PILE)
    felt.leave(arm)
    felt.draw(3)
    assert "5S" in since_opening(felt) and "9H" in since_opening(felt)
