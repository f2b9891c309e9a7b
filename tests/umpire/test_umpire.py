import pytest

from companion.cards import Card
from companion.errors import CompanionError
from companion.observations import Arm, Paused
from companion.rules.match import referee
from companion.rules.record import read_record
from companion.store.store import Store
from companion.umpire import commands, history
from companion.umpire.umpire import Umpire
from tests.umpire.helpers import (
    FALSE_STRIKE,
    gestures_of,
    moves_of,
    scores_of,
    seated,
    typed,
    watched,
    with_pictures,
)


@pytest.mark.parametrize(("misread", "fouls"), [(None, 1), (b"5H", 0), (b"7S", 0)])
def test_a_foul_stands_only_if_its_pictures_read_the_same_again(misread, fouls):
    def read_again(jpeg, card):
        return jpeg != misread and Card.parse(jpeg.decode()) == card

    umpire = watched(seated(umpire=Umpire(read_again=read_again)), with_pictures(gestures_of(FALSE_STRIKE)))
    assert (len(umpire.view.match.fouls), len(umpire.view.match.questions)) == (fouls, 1 - fouls)


def test_the_picture_of_a_card_that_was_picked_up_is_withheld():
    moves = "p1 play AS; p2 play 5H; p1 collect; p1 play 2D"
    umpire = watched(seated(), with_pictures(gestures_of(moves)))
    assert [umpire.picture(event.id, 0) for event in umpire.view.match.events] == [None, None, None, b"2D"]


@pytest.mark.parametrize(
    ("game", "moves", "shown"),
    [
        (
            "kazhuta",
            "p1 play AS; p2 play 5S; p3 play 9S; clear; p1 play 2D; p2 play 7H; p1 collect",
            "AS 5S 9S",
        ),
        (
            "dutch",
            "up 2C; p1 draw; p1 discard 4H; p2 take; p2 replace 1 9C; p3 draw; p3 discard 8D",
            "2C 9C 8D",
        ),
    ],
)
def test_whoever_corrects_an_earlier_card_sees_its_picture_unless_it_is_in_a_hand(game, moves, shown):
    umpire = watched(seated(game), with_pictures(gestures_of(moves, game)))
    events = umpire.view.match.events
    assert events[0].hidden
    assert b" ".join(umpire.picture(event.id, 0) for event in events if event.pictures) == shown.encode()


def test_after_a_restart_the_match_is_offered_where_it_stopped(tmp_path):
    with Store.open(tmp_path) as store:
        umpire = seated(moves=FALSE_STRIKE, umpire=Umpire(store))
        umpire.do(commands.next_round())
        typed(umpire, "p3 play AS")
    with Store.open(tmp_path) as store:
        umpire = Umpire(store)
        assert (umpire.view.match.resumed, umpire.view.match.paused) == (True, True)
        assert scores_of(umpire)["Biju"] == 1
        umpire.do(commands.resume())
        assert moves_of(umpire).endswith("round; p3 play AS; lost-track")


def test_a_closed_rounds_score_is_the_stored_one_whatever_the_rules_now_say():
    umpire = seated(moves=FALSE_STRIKE)
    umpire.do(commands.next_round())
    stored = umpire.store.rounds(1)[1]
    stored["next"]["scores"] = [1, 0, 0]
    umpire.store.save_round(1, 1, stored)
    assert scores_of(Umpire(umpire.store)) == {"Anu": 1, "Biju": 0, "Chitra": 0}


def test_nothing_is_written_during_a_pause():
    umpire = seated()
    umpire.do(commands.pause())
    assert moves_of(watched(umpire, gestures_of(FALSE_STRIKE))) == ""


def test_dealing_after_the_last_round_begins_a_new_match():
    umpire = seated(options=["rounds=1"], umpire=Umpire(live=True))
    watched(umpire, gestures_of(f"{FALSE_STRIKE}; round; p3 play AS"))
    old, new = history.past_matches(umpire.store)
    assert (old.open, old.scores["p2"], new.open, new.scores["p2"]) == (False, 1, True, 0)
    assert moves_of(umpire) == "p3 play AS"


def test_each_player_reaches_in_once_to_set_their_seat():
    umpire = seated()
    umpire.do(commands.ask_seats())
    asked = []
    for arm, entry in enumerate([(0, 0.5), (0.01, 0.5), (-1, 0), (1, 0)]):
        asked.append(umpire.view.reaching)
        umpire.see(Paused(arm, Arm(arm, entry, "top"), (0, 0), 0.5))
    assert asked == ["Anu", "Biju", "Biju", "Chitra"]
    assert (umpire.view.reaching, umpire.view.match.seats_set, umpire.view.match.paused) == (
        None,
        True,
        False,
    )


def test_standings_follow_the_person_and_not_the_seat():
    umpire = Umpire()
    for players in (("Anu", "Biju", "Chitra"), ("Chitra", "anu", "BIJU")):
        umpire.do(commands.start("dutch", players))
        umpire.do(commands.score(umpire.view.match.names.index("Anu"), 1))
    umpire.end_match()
    best = history.leagues(history.past_matches(umpire.store))[0].careers[0]
    assert (best.name, best.matches, best.wins) == ("Anu", 2, 2)
    assert umpire.view.roster == ("Anu", "Biju", "Chitra")


def test_an_imported_record_exports_with_the_same_rulings():
    text = f"game: kazhuta\nplayers: 3\n{FALSE_STRIKE}; dismiss; round; {FALSE_STRIKE}".replace(";", "\n")
    store = Store.in_memory()
    exported = history.export_match(store, history.import_match(store, read_record(text)))
    assert referee(exported).scores == referee(text).scores == (0, 1, 0)


def test_only_a_round_that_is_over_for_good_can_be_looked_back_over():
    umpire = seated(moves=FALSE_STRIKE)
    umpire.do(commands.next_round())
    typed(umpire, "p3 play AS")
    with pytest.raises(CompanionError, match="hidden"):
        history.replay(umpire.store, 1, 1)
    typed(umpire, "p1 play 2S; p2 play 3S; clear; p3 play 2D; p1 play 3D")
    steps = history.replay(umpire.store, 1, 1).steps
    assert steps[1].event.text == "Biju played 5♥"


def test_nameless_players_close_up_when_one_leaves_and_join_no_roster():
    umpire = Umpire()
    umpire.do(commands.start("dutch", ("P1", "P2", "Anu", "P4")))
    umpire.do(commands.leave(1))
    umpire.end_match()
    assert (umpire.view.last_lineup.players, umpire.view.roster) == (("P1", "Anu", "P3"), ("Anu",))
