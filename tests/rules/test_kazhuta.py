from functools import partial

import pytest

from companion.rules import Match, make_header
from companion.sim.players.play import play_round
from tests.rules.hands import cited, play

kazhuta = partial(play, "kazhuta")

BIJU_DENIES_SPADES = "p1 play AS; p2 play 6D; p1 collect;"


def clean_tricks(suit, ranks, players):
    """Tricks that p1 leads and wins, using up these cards."""
    ranks = ranks.split()
    tricks = [ranks[start : start + players] for start in range(0, len(ranks), players)]
    return "".join(
        "".join(f"p{seat} play {rank}{suit};" for seat, rank in enumerate(trick, 1)) + "clear;"
        for trick in tricks
    )


def three_clean_tricks(suit):
    return clean_tricks(suit, "A 3 4 5 K 6 7 8 Q 9 10 J", 4)


ONLY_THE_TWOS_LEFT = "".join(map(three_clean_tricks, "SHDC"))
# Biju has denied clubs and holds six unseen cards. Of the spades and hearts, only the twos are unseen.
CORNERED = three_clean_tricks("S") + three_clean_tricks("H") + "p1 play AC; p2 play 3D; p1 collect;"


class TestFalseStrike:
    def test_a_strike_with_a_picked_up_card_of_the_suit_is_false_at_once(self):
        match = kazhuta("""
            p1 play AS; p2 play 2S; p3 play 3S; clear
            p1 play 2D; p2 play KD; p3 play 4C; p2 collect
            p2 play 5H; p3 play AH; p1 play 6H; clear
            p3 play 9C; p1 play 8C; p2 play 7H !false-strike""")
        (foul,) = match.fouls
        assert cited(foul) == [7, 8, 13, 15]
        assert "4♣" in foul.reason and "4♣" not in foul.short and foul.secret
        assert match.scores == (0, 1, 0)

    def test_a_never_seen_card_of_a_denied_suit_disproves_the_strike(self):
        match = kazhuta(BIJU_DENIES_SPADES + "p1 play 3S; p2 play 8S !false-strike")
        assert cited(match.fouls[0]) == [1, 2, 5]
        assert match.fouls[0].reason == "Biju struck with 6♦ when spades were led, but had 8♠ all along"

    @pytest.mark.parametrize("move", ["p2 play 8S", "p2 expose 8S"])
    def test_it_does_so_out_of_turn_too_and_is_the_only_foul(self, move):
        assert kazhuta(BIJU_DENIES_SPADES + move + " !false-strike").result.losers == (1,)

    def test_a_suit_picked_up_after_the_strike_may_be_played(self):
        kazhuta(BIJU_DENIES_SPADES + "p1 play 3H; p2 play QH; p3 play 9S; p2 collect; p2 play 9S")

    def test_too_few_unseen_cards_in_the_other_suits_disprove_it(self):
        match = kazhuta(CORNERED + "p1 play AD; p2 play 2H !false-strike", players=4)
        assert match.fouls[0].counted == (1, 5)
        assert len(match.fouls[0].rests_on) == 28

    def test_the_count_may_be_completed_by_someone_elses_card(self):
        kazhuta(
            three_clean_tricks("S")
            + three_clean_tricks("H")
            + clean_tricks("D", "A 3 4 5", 4)
            + """p1 play AC; p2 play 2S; p1 collect
            p1 play KD; p2 play 6D; p3 play 7D; p4 play 8D; clear
            p1 play QD; p2 play 9D; p3 play 10D; p4 play JD !false-strike p2""",
            players=4,
        )

    def test_counting_proves_nothing_with_no_dealer_known(self):
        kazhuta(CORNERED + "p1 play AD; p2 play 2H ~unconfirmed", players=4, dealer="?")

    def test_counting_rests_on_every_card_of_the_round(self):
        kazhuta(CORNERED.replace("7S", "7S?") + "p1 play AD; p2 play 2H ~unconfirmed", players=4)

    def test_claims_that_cannot_all_hold_are_one_doubt(self):
        kazhuta(
            three_clean_tricks("S")
            + three_clean_tricks("H")
            + """p1 play AC; p2 play 3D; p1 collect
            p1 play 2H; p2 play 4D; p1 collect
            p1 play 3D; p2 play KD; p3 play 5D; p4 play 6D; clear
            p2 play 7D; p3 play AD; p4 play 8D; p1 play 4D; clear
            p3 play 3C; p4 play 9D ~impossible-counts; p3 collect; p3 play 4C""",
            players=4,
        )

    @pytest.mark.parametrize("opening", ["p1 play AS?; p2 play 6D", "p1 play AS; p2? play 6D"])
    def test_an_unsure_lead_or_strike_makes_it_a_question_that_is_asked_once(self, opening):
        match = kazhuta(f"""{opening}; p1 collect
            p1 play 3S; p2 play 8S ~unconfirmed; p3 play 4S; clear; p2 play 9S""")
        assert match.doubts[0].foul.kind == "false-strike" and len(match.doubts[0].unsure) == 1

    def test_an_unread_card_played_since_may_have_been_the_known_one(self):
        kazhuta("""p2 expose 4H; p1 play AS; p2 play ? ~unread-card; p3 play 3S; clear
            p1 play 9H; p2 play 5C ~unconfirmed""")

    def test_a_misread_card_that_was_picked_up_never_convicts_its_holder(self):
        kazhuta(
            BIJU_DENIES_SPADES
            + """p1 play 3H; p2 play QH; p3 play 9C?; p2 collect
            p2 play AC; p3 play 2C; p1 play 3C; clear; p2 play 9S ~unconfirmed"""
        )

    def test_nor_does_one_that_may_have_been_picked_up(self):
        kazhuta(BIJU_DENIES_SPADES + "p1 play 3H; p2 play QH; p3 play 9H?; p2 play 9S ~unconfirmed")

    def test_a_misread_card_that_someone_else_picked_up_excuses_nothing(self):
        kazhuta(
            BIJU_DENIES_SPADES
            + "p1 play KH; p2 play QH; p3 play 9C?; p1 collect; p1 play 2S; p2 play 9S !false-strike"
        )

    def test_an_off_suit_card_in_a_free_first_trick_still_claims(self):
        kazhuta(
            "p1 play AS; p2 play 6D; p3 play 2S; clear; p1 play 3S; p2 play 4S !false-strike",
            options="free-first-trick",
        )

    def test_a_dismissal_reopens_the_round_and_drops_the_claim(self):
        match = kazhuta(BIJU_DENIES_SPADES + "p1 play 3S; p2 play 8S; p3 play 4S; dismiss; clear; p2 play 9S")
        assert not match.result.finished and match.view().turn == 2

    def test_a_dismissed_one_that_was_out_of_turn_stands(self):
        assert kazhuta(BIJU_DENIES_SPADES + "p2 play 8S; dismiss").view().trick == ((1, "8♠"),)

    def test_the_table_may_report_one(self):
        assert kazhuta("p1 play AS; p3 foul false-strike !false-strike; p2 play ?").scores == (0, 0, 1)


class TestTurns:
    def test_a_wrong_opener_is_taken_back_and_known(self):
        kazhuta("p2 play 9S !wrong-opener; p1 play AS; p2 play 4H !false-strike")

    def test_a_card_that_is_taken_back_makes_no_claim(self):
        kazhuta("p1 play AS; p3 play 4H !out-of-turn; p2 play 2S; p3 play 3S; clear")

    def test_an_offender_picks_up_when_an_earlier_seat_strikes(self):
        match = kazhuta("p2 play AS; p1 play 4S !out-of-turn; p3 play 2H")
        assert match.view().collector == 0

    def test_an_offender_does_not_pick_up_when_a_later_seat_strikes(self):
        kazhuta(
            "p1 play AS; p3 play 4S !out-of-turn; p2 play 2S; p3 play 4S; p4 play 2H; p1 collect", players=4
        )

    def test_a_wrong_lead_is_only_taken_back(self):
        kazhuta(BIJU_DENIES_SPADES + "p3 play 4H !out-of-turn; p1 play 5C; p2 play 7D; p1 collect")

    def test_an_unsure_card_is_out_of_turn_whatever_it_is(self):
        kazhuta("p1 play AS; p3 play 4S? !out-of-turn; p2 play 2S")

    def test_the_rightful_leader_implies_the_clear_and_the_collect(self):
        match = kazhuta("p1 play AS; p2 play 2S; p3 play 3S; p1 play 4H; p2 play 9H; p3 play 5C; p2 play 5C")
        assert [seat.cards for seat in match.view().seats] == [16, 17, 15]

    @pytest.mark.parametrize(
        "ending",
        [
            "p2 play 4H; p3 collect !wrong-collector; p1 collect",
            "p2 play 4H; clear !wrong-collector p1",
            "p2 play 2S; p3 play 3S; p1 collect !wrong-collector; clear",
        ],
    )
    def test_a_trick_goes_where_it_belongs(self, ending):
        assert kazhuta(f"p1 play AS; {ending}; p1 play 9C").view().turn == 1

    def test_a_wrong_collector_who_is_played_on_from_keeps_the_trick(self):
        kazhuta("p1 play AS; p2 play 4H; p3 collect !wrong-collector; play-on; p3 play 4H; p1 play 5H")

    def test_a_card_that_is_played_on_from_stays_in_the_trick(self):
        kazhuta("p1 play AS; p3 play 4S !out-of-turn; play-on; p2 play 2S; clear; p1 play 9H")

    def test_a_strike_that_is_let_stand_is_then_tested(self):
        kazhuta("p3 expose 2S; p1 play AS; p3 play 4H !false-strike; dismiss")


class TestSlips:
    @pytest.mark.parametrize(
        "trick",
        [
            "p1 play AS; p3 play 3S ~missed-event; p4 play 4S; clear",
            "p1 play AS; p4 play 4S ~missed-event; clear",
            "p1 play AS; p2 play 2S; p3 play 3S; clear ~missed-event",
            "p1 play AS; p1 collect ~missed-event",
            "p2 play 2S ~missed-event; p3 play 3S; p4 play 4S; clear",
            "p2 play 2D ~missed-event; p1 collect",
        ],
    )
    def test_a_missed_card_is_assumed_once_the_trick_is_over(self, trick):
        kazhuta(trick + "; p1 play 9H; p2 play 8H", players=4)

    def test_a_real_foul_survives_a_missed_card_in_its_trick(self):
        kazhuta("p1 play AS; p3 play 3S !out-of-turn; p2 play 2S; p4 play 4S ~missed-event; clear", players=4)

    def test_an_unsure_strike_that_the_table_plays_past_makes_no_claim(self):
        kazhuta("p1 play AS; p2 play 2C?; p3 play 3S ~unconfirmed; clear; p1 play 4S; p2 play 5S")

    def test_the_table_decides_a_trick_with_an_unread_card(self):
        kazhuta(BIJU_DENIES_SPADES + "p1 play 9H; p2 play ? ~unread-card; p3 play 3H; clear; p2 play 4C")

    def test_a_card_from_an_unsure_seat_is_given_to_the_seat_that_play_fits(self):
        match = kazhuta("p1 play AS; p3? play 2S ~unconfirmed; p3 play 3S; clear; p1 play 4H")
        assert [seat.cards for seat in match.view().seats] == [16, 16, 16]

    def test_a_card_in_another_hand_is_impossible(self):
        kazhuta(BIJU_DENIES_SPADES + "p1 play 2D; p2 play 6D ~impossible-card; p3 play 3D; clear; p2 play 4C")

    def test_a_replaced_impossible_card_excuses_nothing(self):
        kazhuta("""p2 expose 4H; p1 play AS; p2 play AS ~impossible-card; p2 play 2S; p3 play 3S; clear
            p1 play 9H; p2 play 5C !false-strike""")

    def test_lost_track_forgets_claims_and_lets_the_table_finish_its_trick(self):
        kazhuta(BIJU_DENIES_SPADES + "lost-track; p2 play 4S; p3 play 5H; p1 collect; p1 play 6S; p2 play 7S")

    def test_claims_count_again_after_lost_track(self):
        kazhuta("lost-track; p2 play 4S; p3 play 5H; p2 collect; p2 play 6S; p3 play 7S !false-strike")

    def test_with_count_lost_a_skipped_seat_may_be_out_until_it_plays(self):
        kazhuta("lost-track; p1 play 4S; p3 play 5S ~unconfirmed; clear; p3 play 6S; p1 play 7S")
        kazhuta("lost-track; p1 play 4S; p3 play 5S !out-of-turn; p2 play 6S")

    @pytest.mark.parametrize(
        "trick", ["p2 play 5H; p3 play 6C; p4 collect", "p2 play 5H; p3 play 6H; p3 collect"]
    )
    def test_a_missed_card_from_a_seat_that_may_be_out_explains_a_pick_up(self, trick):
        kazhuta(f"lost-track; clear; {trick} ~missed-event", players=4)

    @pytest.mark.parametrize("seed", range(40, 46))
    def test_with_no_dealer_known_a_missed_last_card_makes_no_foul(self, seed):
        match = Match(make_header("kazhuta", 3, dealer=None))
        events = list(enumerate(play_round(match.header, seed).events))
        for at, event in events:
            if event.verb == "play" and match.round.counts.fewest(event.seat) == 0:
                missed = match.copy()
                for later, move in events[at + 1 :]:
                    missed.apply(move, later)
                assert missed.fouls == []
            match.apply(event, at)


class TestEnding:
    def test_the_last_card_picks_up_if_it_is_highest_in_a_struck_trick(self):
        match = kazhuta(ONLY_THE_TWOS_LEFT + "p1 play 2S; p2 play 2H; p1 collect", players=4)
        assert match.view().safe == (1,) and match.view().turn == 0

    def test_the_deciding_trick_needs_no_collect_and_later_moves_are_ignored(self):
        match = kazhuta(
            ONLY_THE_TWOS_LEFT
            + "p1 play 2S; p2 play 2H; p1 play 2S; p3 play 2D; p1 play 2S; p4 play 2C; p3 play 9H; clear",
            players=4,
        )
        assert (match.result.losers, match.result.out) == ((0,), (1, 2, 3))

    def test_a_player_who_is_counted_out_is_asked_about_before_a_foul(self):
        match = kazhuta(
            ONLY_THE_TWOS_LEFT + "p1 play 2S; p2 play 2H; p1 collect; p2 play 2C !out-of-turn", players=4
        )
        assert match.fouls[0].counted == (1, 0)


def test_the_view_shows_claims_unless_they_are_hidden():
    assert kazhuta(BIJU_DENIES_SPADES).view().lines == ("Biju: no ♠",)
    view = kazhuta(BIJU_DENIES_SPADES, options="hide-claims").view()
    assert view.lines == () and view.seats[1].claims == ()


def test_picked_up_cards_are_told_only_after_the_round():
    assert kazhuta(BIJU_DENIES_SPADES).hidden() == ()
    assert kazhuta(BIJU_DENIES_SPADES + "p2 expose 3S !false-strike").hidden()[0] == "Anu held A♠ and 6♦"
