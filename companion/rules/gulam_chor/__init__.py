"""Gulam Chor: lay down pairs, draw from your neighbour, and do not be left with the odd jack."""

from companion.rules.game import FoulKind, Game
from companion.rules.gulam_chor.round import GulamChorRound
from companion.rules.options import Option

GULAM_CHOR = Game(
    name="gulam-chor",
    title="Gulam Chor",
    spellings=("gulaam-chor", "ghulam-chor"),
    summary=(
        "One jack is put aside.",
        "Lay down your pairs.",
        "Draw from the next seat.",
        "Whoever is left with the",
        "odd jack is the chor.",
    ),
    guide=(
        "Put one jack aside, unseen, and deal the other cards.",
        "Lay all your pairs face up: two cards of the same rank.",
        "In turn, starting after the dealer, draw one card blind from the next player.",
        "If it makes a pair, lay the pair down.",
        "When your hand is empty, you are safe.",
        "Whoever is left with the odd jack shows it, and scores 1. The fewest points win.",
    ),
    layout="pairs",
    round=GulamChorRound,
    clockwise=False,
    turned_by="short-pack",
    fewest_wins=True,
    moves={"pair": "SEAT pair CARD CARD", "draw": "SEAT draw SEAT", "show": "SEAT show CARD"},
    fouls=(
        FoulKind("false-pair", "False pair", "Take the cards back"),
        FoulKind("withheld-pair", "Withheld pair", "The pair stays down", refuses_move=False),
        FoulKind("out-of-turn", "Out of turn", "Give the card back", reminder=True),
        FoulKind("wrong-neighbour", "Wrong neighbour", "Give the card back", reminder=True),
    ),
    house_rules=(
        Option("short-pack", "Short pack"),
        Option("any-card", "Any card aside"),
        Option("same-colour", "Same colour"),
        Option("pairs-only", "Pairs only", on_when_live=True),
    ),
)
