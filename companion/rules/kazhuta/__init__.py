"""Kazhuta: follow suit or strike, and do not be the last with cards."""

from companion.rules.game import FoulKind, Game
from companion.rules.kazhuta.round import KazhutaRound
from companion.rules.options import Option

KAZHUTA = Game(
    name="kazhuta",
    title="Kazhuta",
    spellings=("kazhutha",),
    summary=(
        "Ace of spades leads.",
        "Follow suit if you can.",
        "If not, strike: the",
        "highest card picks up.",
        "Last with cards loses.",
    ),
    guide=(
        "Deal all 52 cards. Ace is high, and there are no trumps.",
        "Whoever has the ace of spades leads it, and play goes anticlockwise.",
        "You must play the suit that was led if you have it.",
        "If everyone follows, the trick is thrown away and the highest card leads next.",
        "If you have none of the suit, strike with any card. That ends the trick.",
        "After a strike, the highest card of the led suit picks everything up, and leads.",
        "Striking while you hold the suit loses the round.",
        "The last player with cards is the Kazhuta and scores 1. The fewest points win.",
    ),
    layout="tricks",
    round=KazhutaRound,
    clockwise=False,
    fewest_wins=True,
    max_players=12,
    moves={
        "play": "SEAT play CARD",
        "expose": "SEAT expose CARD",
        "clear": "clear",
        "collect": "SEAT collect",
    },
    fouls=(
        FoulKind("false-strike", "False strike", "They lose the round", refuses_move=False),
        FoulKind("out-of-turn", "Out of turn", "Take the card back", reminder=True),
        FoulKind("wrong-opener", "Wrong opener", "Take the card back", reminder=True),
        FoulKind("wrong-collector", "Wrong pick-up", "Put the trick where it belongs"),
    ),
    house_rules=(Option("free-first-trick", "Free first trick"), Option("hide-claims", "Hide suit claims")),
)
