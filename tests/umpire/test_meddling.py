"""Children get at the buttons: any command, at any moment of a watched match."""

import random
from contextlib import suppress

import pytest

from companion.cards import DECK
from companion.errors import CompanionError
from companion.rules.games import GAMES
from companion.rules.header import make_header
from companion.rules.match import referee
from companion.sim.scene import simulate
from companion.sim.setting import Staging
from companion.umpire.umpire import Umpire
from companion.umpire.view import Manner


def meddle(umpire, dice):
    match, desk = umpire.view.match, umpire.desk
    seat, event = dice.choice(match.seated), dice.choice(match.events or [None])
    commands = [
        lambda: desk.undo(match.undo_id),
        lambda: desk.call(seat),
        lambda: desk.score(seat, 1),
        lambda: desk.report(seat, dice.choice(GAMES[match.game].fouls).name),
        lambda: desk.join(dice.choice(["Dev", "Esha"]), seat),
        lambda: desk.leave(seat),
        lambda: desk.name_dealer(seat),
        lambda: dice.choice([desk.next_round, desk.misdeal])(match.deal),
        lambda: desk.give_round(match.deal, seat),
        lambda: umpire.set_manner(dice.choice(list(Manner))),
        lambda: (umpire.pause(), umpire.resume()),
    ]
    if event:
        commands += 2 * [
            lambda: desk.remove(event.id, event.version),
            lambda: desk.change_seat(event.id, event.version, seat),
            lambda: desk.change_card(event.id, event.version, dice.choice(DECK)),
        ]
    commands += [lambda f=f: desk.judge(f.event, f.seat, uphold=dice.random() < 0.5) for f in match.fouls[:4]]
    with suppress(CompanionError):
        dice.choice(commands)()


def answer_everything(umpire, dice):
    for _ in range(50):
        if not (questions := umpire.view.match.questions):
            return
        umpire.desk.answer(
            questions[0].event.id, questions[0].kind, dice.randrange(len(questions[0].choices))
        )
    raise AssertionError(f"this cannot be cleared: {questions[0].text}")


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_no_meddling_breaks_a_match_or_parts_it_from_its_record(game, seed=0):
    dice, header, umpire = random.Random(seed), make_header(game, 4, live=True), Umpire(live=True)
    umpire.start(header)
    for gesture in simulate(header, Staging(seed=seed), [None, None]).gestures()[:400]:
        umpire.see(gesture)
        umpire.tick(gesture.time)
        if dice.random() < 0.1:
            meddle(umpire, dice)
            answer_everything(umpire, dice)
    umpire.set_manner(Manner.STRICT)
    shown, reopened = umpire.view.match, Umpire(umpire.store).view.match
    assert (reopened.standings, reopened.round, reopened.fouls) == (shown.standings, shown.round, shown.fouls)
    umpire.desk.next_round(shown.deal)
    assert tuple(referee(umpire.record()).standings) == umpire.view.match.standings
