from functools import partial

from tests.rules.hands import play

kabloosh = partial(play, "kabloosh")

TWO_LAPS = "".join(f"p{turn % 3 + 1} draw; p{turn % 3 + 1} discard {turn + 2}C;" for turn in range(6))
HANDS = "p1 show KH QH AS AH; p2 show KS 2S 3S 4S; p3 show JS 5S 6S 7S"


def test_ones_own_cards_may_be_looked_at_moved_and_exposed_freely():
    match = kabloosh("p1 draw; p2 peek p2.1; p2 peek p2.2; p2 peek p2.3; p2 swap p2.1 p2.2; p2 expose 1 9H")
    assert match.view().seats[1].cards == 4


def test_a_jack_gives_two_draws_and_another_jack_two_more():
    kabloosh("""p1 draw; p1 discard JS; p1 draw; p1 replace 1 JH
        p1 draw; p1 discard 2S; p1 draw; p1 discard 3S; p1 draw; p1 discard 4S; p1 draw !out-of-turn""")


def test_extra_draws_are_optional_and_from_the_deck():
    kabloosh("p1 draw; p1 discard JS; p1 take !out-of-turn; p2 draw; p2 discard 2S; p1 draw !out-of-turn")


def test_an_extra_draw_lapses_unused_looks():
    kabloosh(
        "p1 draw; p1 discard JS; p1 draw; p1 discard QS; p1 peek p2.1; p1 draw; p1 peek p2.2 !illegal-peek"
    )


def test_a_queen_gives_two_looks_and_a_king_two_swaps_and_fouls_cost_nothing():
    match = kabloosh("""p1 draw; p1 discard QS; p1 peek p2.1; p1 peek p3.1; p1 peek p3.2 !illegal-peek
        p2 draw; p2 discard KS; p2 swap p1.1 p3.1; p2 swap p2.1 p3.1; p2 swap p2.1 p1.1 !illegal-swap""")
    assert [seat.cards for seat in match.view().seats] == [4, 4, 4]


def test_a_discard_that_was_missed_or_misread_may_have_been_a_jack():
    rest = "p1 discard 2S; p1 draw; p1 discard 3S; p1 draw !out-of-turn"
    kabloosh(f"p1 draw; p1 draw ~missed-event; {rest}")
    kabloosh(f"p1 draw; p1 discard 9S?; p1 draw ~unconfirmed; {rest}")


def test_a_call_before_the_third_turn_is_void_and_extra_draws_are_not_turns():
    kabloosh("""p1 call !early-call; p1 draw; p1 discard JS; p1 draw; p1 discard 2S; p1 draw; p1 discard 3S
        p2 draw; p2 discard 4S; p3 draw; p3 discard 5S; p1 call !early-call; p1 draw""")


def test_a_call_must_come_before_drawing_and_on_ones_own_turn():
    kabloosh(
        TWO_LAPS + "p2 call !out-of-turn; p1 draw; p1 call !early-call; p1 discard 9H; p1 call !early-call"
    )


def test_a_call_ends_play_at_once_and_a_beaten_caller_loses_a_point():
    match = kabloosh(TWO_LAPS + "p1 call; p3 draw; p2 swap p1.1 p2.1;" + HANDS)
    assert match.result.totals == {0: 22, 1: 19, 2: 28} and match.scores == (-1, 1, 0)


def test_with_no_call_heard_nobody_loses_a_point():
    assert kabloosh("p1 call !early-call;" + HANDS).scores == (0, 1, 0)


def test_a_dismissed_early_call_counts():
    assert kabloosh("p1 call; dismiss;" + HANDS).scores == (-1, 1, 0)


def test_after_lost_track_turns_are_no_longer_counted():
    assert kabloosh("lost-track; p2 call").view().phase == "showing"
