import pytest

from companion.cards import Card
from tests.readers.felt import Felt

ALL_PAIRS = "AS AH, AD AC, 2S 2H, 2D 2C, 3S 3H, 3D 3C, 4S 4H, 4D 4C, 5S 5H, 5D 5C, JS JH"


@pytest.fixture
def felt():
    return Felt("gulam-chor", 3, "short-pack")


def lay_pairs(felt, pairs):
    for number, pair in enumerate(pairs.split(",")):
        for text in pair.split():
            felt.lay(number % 3 + 1, text)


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


def test_a_made_up_card_is_dropped_once_its_rank_is_all_down(felt):
    felt.lay(3, "2S")
    felt.wait(7)
    felt.play("1 2S, 1 2H, 2 2D, 2 2C")
    assert felt.lines == "p1 pair 2S 2H; p2 pair 2D 2C"


def test_the_last_card_ends_the_round_after_a_gap_that_hid_many_pairs(felt):
    lay_pairs(felt, "AS AH, JS JH")
    felt.hide(10)
    felt.lay(2, "JD")
    assert felt.match.result.losers == (1,)


def test_a_pair_that_a_person_corrected_stays_so(felt):
    felt.play("1 AS, 1 2H")
    felt.wait(3)
    misread = felt.umpire.view.match.events[-1]
    felt.umpire.desk.change_card(misread.id, misread.version, Card.parse("AH"), 1)
    felt.play("2 2H, 2 2D")
    assert felt.lines == "p1 pair AS AH; p2 pair 2H 2D"
