import pytest

from companion.umpire import commands
from tests.inference.felt import Felt

ALL_PAIRS = "AS AH, AD AC, 2S 2H, 2D 2C, 3S 3H, 3D 3C, 4S 4H, 4D 4C, 5S 5H, 5D 5C, JS JH"


@pytest.fixture
def felt():
    return Felt("gulam-chor", 3, "short-pack")


def lay_pairs(felt, pairs):
    for number, pair in enumerate(pairs.split(",")):
        for text in pair.split():
            felt.lay(number % 3 + 1, text)


def lay_at_once(felt, seat, cards, place=0j):
    arm = felt.arm(seat)
    laid = [felt.put(arm, text, place + 0.03 * n) for n, text in enumerate(cards.split())]
    felt.leave(arm)
    return laid


def test_players_may_lay_their_pairs_at_once_and_a_card_at_a_time(felt):
    felt.play("1 AS, 2 3H, 1 4D, 2 3C, 1 AH, 1 4C")
    assert felt.lines == "p2 pair 3H 3C; p1 pair AS AH; p1 pair 4D 4C"


def test_the_last_card_ends_the_round(felt):
    lay_pairs(felt, ALL_PAIRS)
    felt.lay(2, "JD")
    assert felt.match.result.losers == (1,)


def test_the_round_ends_even_if_a_whole_pair_was_missed(felt):
    lay_pairs(felt, ALL_PAIRS.removeprefix("AS AH,"))
    felt.lay(3, "JD")
    assert felt.match.result.losers == (2,)


def test_a_jack_whose_mate_comes_slowly_is_not_the_last_card(felt):
    lay_pairs(felt, ALL_PAIRS.removesuffix(", JS JH"))
    felt.lay(1, "JS")
    felt.wait(4)
    felt.play("1 JH, 2 JD")
    assert felt.lines.endswith("p1 pair JS JH; p2 show JD")


def test_a_card_that_was_taken_back_is_no_mate_of_a_later_one(felt):
    cards = felt.play("1 AS, 1 2H")
    felt.wait(2)
    felt.take(1, *cards)
    felt.play("1 2D")
    felt.wait(1)
    felt.play("1 2H")
    assert (felt.lines, felt.fouls) == ("p1 pair AS 2H; p1 pair 2D 2H", [("false-pair", 1)])


def test_putting_one_foul_right_proves_no_earlier_one(felt):
    felt.play("3 5H, 3 4D")  # each with its mate unseen
    felt.wait(4)
    lay_pairs(felt, "3S 3H, 2D 2C")
    cards = felt.play("1 AS, 1 2H")
    felt.wait(2)
    felt.take(1, *cards)
    assert felt.fouls == [("false-pair", 1)]


def test_a_false_pair_is_a_foul_and_its_cards_may_be_laid_again(felt):
    cards = felt.play("1 AS, 1 2H")
    felt.wait(3)
    felt.take(1, *cards)
    felt.play("1 AS, 1 AH")
    assert felt.fouls == [("false-pair", 1)]
    assert felt.lines == "p1 pair AS 2H; p1 pair AS AH"


def test_an_unsure_card_never_makes_a_false_pair(felt):
    felt.play("1 AS, 1 2H?")
    assert felt.fouls == []


def test_two_cards_whose_mates_were_missed_are_not_a_false_pair(felt):
    felt.lay(1, "AS")
    felt.wait(5)
    felt.lay(1, "2H")
    felt.play("2 3H, 2 3C")
    assert felt.lines == "p1 pair AS ?; p1 pair 2H ?; p2 pair 3H 3C"


def test_a_pair_that_is_uncovered_is_not_laid_again(felt):
    felt.play("1 AS, 1 AH, 2 AS, 2 AH")
    assert felt.lines == "p1 pair AS AH"


def test_a_deal_begins_the_next_round(felt):
    lay_pairs(felt, ALL_PAIRS)
    felt.lay(2, "JD")
    felt.take(1)
    felt.deal_piles(dealer=1)
    felt.play("3 AS, 3 AH")
    assert felt.lines.endswith("p2 show JD; round dealer=p1; p3 pair AS AH")


def test_a_false_pair_that_is_taken_back_at_once_and_a_card_at_a_time_is_a_foul(felt):
    for card in felt.play("1 AS, 1 2H"):
        felt.take(1, card)
    assert felt.fouls == [("false-pair", 1)]


def test_a_card_whose_mate_was_missed_does_not_steal_one_from_a_later_pair(felt):
    felt.lay(1, "AS")
    felt.wait(7)
    felt.play("1 AH, 1 AD")
    assert felt.lines == "p1 pair AS AC?; p1 pair AH AD"


def test_the_last_card_ends_the_round_after_a_gap_that_hid_many_pairs(felt):
    lay_pairs(felt, "AS AH, JS JH")
    felt.hide(10)
    felt.lay(2, "JD")
    assert felt.match.result.losers == (1,)


def test_a_pair_that_a_person_corrected_stays_so(felt):
    lay_at_once(felt, 1, "AS 2H")
    felt.wait(3)
    misread = felt.umpire.view.match.events[-1]
    felt.umpire.do(commands.change_card(misread.id, misread.version, "AH", 1))
    felt.play("2 2H, 2 2D")
    assert felt.lines == "p1? pair AS AH; p2 pair 2H 2D"


def test_several_pairs_may_be_spread_in_one_movement_in_front_of_their_player(felt):
    lay_at_once(felt, 1, "AS AH 2S 2H 3D 3C", 0.45 * felt.towards(1))
    assert felt.lines == "p1 pair AS AH; p1 pair 2S 2H; p1 pair 3D 3C"


def test_a_hand_that_dips_into_view_lays_no_pair(felt):
    arm = felt.arm(1)
    fan = [felt.put(arm, text, 0.5j + 0.03 * n) for n, text in enumerate(["AS", "AH", "3C"])]
    felt.wait(5)
    felt.leave(arm)
    felt.lift(None, *fan)
    assert felt.lines == ""


def test_a_hand_that_stays_in_view_is_never_written_down(felt):
    lay_at_once(felt, 1, "AS 2H 3D 4C", 0.45 * felt.towards(1))
    assert felt.lines == ""


def test_a_false_pair_that_is_left_lying_may_be_misread_and_is_only_asked_about(felt):
    lay_at_once(felt, 1, "AS 2H")
    assert (felt.fouls, felt.asked) == ([], [("false-pair", 1)])


def test_two_pairs_that_each_show_one_card_accuse_nobody(felt):
    felt.play("1 AS, 1 2H")
    assert felt.fouls == []


def test_a_card_that_is_changed_for_another_makes_no_false_pair(felt):
    felt.take(1, felt.lay(1, "AS"))
    felt.lay(1, "2S")
    assert felt.umpire.view.match.fouls == ()
    felt.lay(1, "2H")
    assert felt.lines == "p1 pair 2S 2H"


@pytest.mark.parametrize("ending", ["2 JD, 1 5D, 1 5C", "1 5D, 2 JD, 1 5C", "1 5D, 1 5C, 2 JD, 3 JD"])
def test_the_chor_is_named_however_the_last_cards_come_down(felt, ending):
    lay_pairs(felt, ALL_PAIRS.replace(" 5D 5C,", ""))
    felt.play(ending)
    assert felt.match.result.losers == (1,)
    assert felt.fouls == []


def test_the_last_jack_is_not_the_mate_of_one_whose_own_was_hidden(felt):
    felt.lay(1, "JS")
    lay_pairs(felt, ALL_PAIRS.removesuffix(", JS JH"))
    felt.lay(2, "JD")
    assert felt.match.result.losers == (1,)


def test_a_heap_that_is_squared_up_after_a_long_think_is_no_new_round(felt):
    lay_pairs(felt, "AS AH, 2S 2H, 3S 3H")
    for _ in range(2):
        felt.wait(20)
        arm = felt.arm(2)
        felt.lift(arm, *felt.lying)
        felt.put(arm, "3S", 0j)
        felt.put(arm, "3H", 0.03 + 0j)
        felt.leave(arm)
    assert felt.lines == "p1 pair AS AH; p2 pair 2S 2H; p3 pair 3S 3H"


def test_a_pair_that_a_person_put_in_and_the_camera_then_saw_is_laid_once(felt):
    felt.umpire.do(commands.insert("p1 pair AS AH"))
    felt.play("1 AS, 1 AH")
    assert felt.lines == "p1 pair AS AH"


def test_a_pair_that_is_understood_late_goes_ahead_of_the_draws_pressed_since():
    felt = Felt("gulam-chor", 3, "short-pack", "pairs-only=off")
    felt.lay(3, "AS")
    for _ in range(2):
        felt.wait(1)
        felt.umpire.do(commands.draw(felt.umpire.view.match.round.turn))
    assert felt.lines == "p3 pair AS ?; p1 draw p2; p2 draw p3"


def test_a_half_seen_pair_that_seemed_for_a_moment_to_come_later_keeps_the_others_in_their_place():
    felt = Felt("gulam-chor", 3, "short-pack", "pairs-only=off")
    felt.play("3 4C, 2 2S, 2 2H")
    for _ in range(3):
        felt.wait(3)
        felt.umpire.do(commands.draw(felt.umpire.view.match.round.turn))
    felt.play("3 4H, 3 4D")
    assert felt.lines.startswith("p3 pair 4C 4S?; p2 pair 2S 2H; p1 draw p2; ")
    assert felt.fouls == []


def test_opening_pairs_spread_just_before_their_players_first_draw_were_not_withheld():
    felt = Felt("gulam-chor", 3, "short-pack", "pairs-only=off")
    lay_at_once(felt, 1, "AS AH 2S 2H 3D 3C", 0.45 * felt.towards(1))
    felt.wait(1)
    felt.umpire.do(commands.draw(felt.umpire.view.match.round.turn))
    assert felt.lines == "p1 pair AS AH; p1 pair 2S 2H; p1 pair 3D 3C; p1 draw p2"


def test_a_pair_that_two_arms_are_blamed_for_is_the_players_in_front_of_whom_it_lies(felt):
    felt.lay(1, "AS", 0.4 * felt.towards(2))
    felt.lay(2, "AH", 0.4 * felt.towards(2))
    assert felt.lines == "p2 pair AS AH"


def test_two_players_who_each_lose_a_card_to_the_heap_have_laid_no_false_pair(felt):
    felt.put(felt.arm(1, sure=False), "AS", 0j)
    felt.put(felt.arm(2, sure=False), "2H", 0.05 + 0j)
    felt.wait(5)
    felt.take(3)
    assert (felt.fouls, felt.umpire.view.match.fouls) == ([], ())


@pytest.mark.parametrize("sure", [True, False])
def test_the_table_is_asked_who_lost_if_the_last_card_may_be_anothers(felt, sure):
    lay_pairs(felt, ALL_PAIRS)
    felt.lay(2, "JD", sure=sure)
    felt.wait(5)
    questions = felt.umpire.view.match.questions
    assert [question.kind for question in questions] == ([] if sure else ["result"])
    for question in questions:
        felt.umpire.do(commands.answer(question.event.id, question.kind, 2))
    assert felt.match.result.losers == ((1,) if sure else (2,))
    assert felt.umpire.view.match.questions == ()


def test_a_card_that_went_with_the_heap_is_no_mate_for_one_that_is_laid_long_after(felt):
    lay_pairs(felt, ALL_PAIRS)
    felt.lay(2, "JD")
    felt.wait(4)
    felt.take(1)
    felt.wait(12)
    felt.lay(2, "JC")
    felt.wait(5)
    assert "p2 show JD" in felt.lines


def test_a_false_pair_is_taken_back_though_an_old_card_seems_to_go_with_it(felt):
    old = lay_at_once(felt, 2, "3S 3H")
    felt.wait(8)
    cards = lay_at_once(felt, 1, "AS 2H")
    felt.wait(2)
    felt.take(1, *cards, old[0])
    assert felt.fouls == [("false-pair", 1)]
