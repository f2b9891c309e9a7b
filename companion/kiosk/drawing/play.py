"""The screens of a match. What is too much for one screen is shown a page to each `turn`."""

from collections.abc import Sequence

from PIL import Image

from companion.kiosk.drawing.canvas import BAR_HEIGHT, WIDTH, Canvas, fitting, in_turn, packed
from companion.kiosk.drawing.lettering import BOLD, LARGE, NORMAL, SMALL, width
from companion.kiosk.drawing.symbols import SUITS, symbol
from companion.rules.games import GAMES
from companion.rules.view import RoundView
from companion.rules.words import counted, listed
from companion.umpire.view import FoulView, MatchView, QuestionView

_MIDDLE, _FOOT = 11, 51
_BADGE_WIDTH, _BADGE_HEIGHT = 25, 30
_TRICK_CARDS_SHOWN = 3
_SCORES_A_PAGE = 4
_HABITS = {
    "tricks": ("Lay cards face up, in view", "Keep a corner showing", "Keep the waste face down"),
    "pairs": ("Lay pairs face up, in view", "Keep a corner showing", "Show the last card"),
    "slots": (
        "Four cards in a row or square",
        "Deck and discards in the middle",
        "Turn penalty cards sideways",
        "Press Call when you call",
        "At the end, turn cards in place",
    ),
}


def playing(match: MatchView, warnings: Sequence[str], turn: int) -> Image.Image:
    canvas, now = Canvas(), match.round
    if not match.started and now.dealer is not None:
        _ticker(canvas, [match.result] if match.result else _HABITS[GAMES[match.game].layout], warnings, turn)
        canvas.headline(match.names[now.dealer], _MIDDLE)
        _foot(canvas, "deals", f"Then: {now.prompt}")
        return canvas.image
    if match.reminder:
        canvas.bar("Wait!" if now.turn is None else "Wait! It is still…")
    else:
        _ticker(canvas, _notes(now) or [_where(match)], warnings, turn)
    if now.turn is None:
        _nobodys_turn(canvas, now, turn)
    else:
        _somebodys_turn(canvas, match, match.names[now.turn])
    return canvas.image


def foul(found: FoulView, waiting: int, turn: int) -> Image.Image:
    canvas = Canvas()
    canvas.bar(found.label, f"+{waiting - 1}" if waiting > 1 else "")
    said = found.short if found.name in found.short else f"{found.name}: {found.short}"
    canvas.paragraph(said, BAR_HEIGHT + 1, _FOOT - 8, turn, BOLD, NORMAL, SMALL)
    canvas.text(found.remedy, SMALL, _FOOT - 1, align="centre")
    return canvas.image


def question(asked: QuestionView, match: MatchView, turn: int) -> Image.Image:
    """Play goes on meanwhile, so the foot says whose turn it is."""
    canvas, going_on = Canvas(), match.round.phase != "over"
    canvas.paragraph(asked.text, 0, _FOOT - (11 if going_on else 0), turn, BOLD, NORMAL, SMALL)
    if going_on:
        canvas.pen.line((0, _FOOT - 10, WIDTH, _FOOT - 10), fill=1)
        canvas.text(
            match.round.prompt, fitting(match.round.prompt, WIDTH, NORMAL, SMALL), _FOOT, align="centre"
        )
    return canvas.image


def result(match: MatchView, turn: int) -> Image.Image:
    """The scores, and in between them each hand's total where the game has totals."""
    canvas = Canvas()
    headlines = [*([_champions(match)] if match.over else []), *([match.result] if match.result else [])]
    canvas.paragraph(in_turn(headlines, turn // 2), 0, 21, turn, BOLD, SMALL)
    tables = _tables("Scores", [(standing.name, standing.score) for standing in match.standings])
    totals = sorted(match.totals.items(), key=lambda pair: pair[1])
    tables += _tables("Hands", [(match.names[seat], total) for seat, total in totals])
    _table(canvas, *in_turn(tables, turn))
    return canvas.image


def paused(match: MatchView, warnings: Sequence[str], turn: int) -> Image.Image:
    canvas = Canvas()
    _ticker(canvas, [_where(match)], warnings, turn)
    title = "Still paused!" if match.unwatched else "Carry on?" if match.resumed else "Paused"
    canvas.text(title, BOLD, 20, align="centre")
    scores = [(standing.name, standing.score) for standing in match.standings]
    _table(canvas, *in_turn(_tables("Scores", scores), turn))
    return canvas.image


def reaching(name: str) -> Image.Image:
    canvas = Canvas()
    canvas.text("Seats, in playing order", NORMAL, 8, align="centre")
    canvas.headline(name, _MIDDLE)
    canvas.text("touch the middle of the table", SMALL, _FOOT - 1, align="centre")
    return canvas.image


def lobby(title: str, players: Sequence[str], rules: str, warnings: Sequence[str], turn: int) -> Image.Image:
    canvas = Canvas()
    _ticker(canvas, [rules], warnings, turn)
    canvas.text(title, fitting(title, WIDTH, LARGE, BOLD), 25, align="centre")
    canvas.paragraph(", ".join(players), 30, _FOOT, turn)
    return canvas.image


def draw_badge(canvas: Canvas, label: str, left: int, top: int) -> None:
    """A suit on its own, or a whole card."""
    if label in SUITS:
        canvas.image.paste(symbol(label, _BADGE_WIDTH), (left, top))
        return
    right = left + _BADGE_WIDTH
    canvas.pen.rounded_rectangle((left, top, right - 1, top + _BADGE_HEIGHT - 1), 2, outline=1)
    rank, suit = (label[:-1], label[-1]) if label[-1] in SUITS else ("JK" if len(label) > 1 else label, "")
    canvas.text(rank, LARGE, top + (13 if suit else 20), left=left, right=right, align="centre")
    canvas.text(suit, LARGE, top + 27, left=left, right=right, align="centre")


def _nobodys_turn(canvas: Canvas, now: RoundView, turn: int) -> None:
    canvas.paragraph(now.prompt, _MIDDLE + 1, _FOOT - 9, turn, LARGE, BOLD, SMALL)
    if pairs := [f"{seat.name} {len(seat.pairs)}" for seat in now.seats if seat.pairs]:
        canvas.text(in_turn(packed(["Pairs:", *pairs], SMALL), turn), SMALL, _FOOT - 1, align="centre")


def _somebodys_turn(canvas: Canvas, match: MatchView, name: str) -> None:
    now = match.round
    badge = now.top_discard or (now.led if now.collector is None else None)
    canvas.headline(name, _MIDDLE + bool(match.reminder), WIDTH - (_BADGE_WIDTH + 3 if badge else 0))
    if badge:
        draw_badge(canvas, badge, WIDTH - _BADGE_WIDTH, _MIDDLE + 1)
    _foot(canvas, now.prompt.removeprefix(name).strip(), _aside(match))


def _foot(canvas: Canvas, deed: str, aside: str) -> None:
    """What the player in the headline is to do, and a smaller remark in whatever room is left."""
    taken = canvas.text(deed, fitting(deed, WIDTH, NORMAL, SMALL), _FOOT)
    if width(aside, SMALL) < WIDTH - taken:
        canvas.text(aside, SMALL, _FOOT, align="right")


def _ticker(canvas: Canvas, notes: Sequence[str], warnings: Sequence[str], turn: int) -> None:
    pages = [(line, True) for warning in warnings for line in packed([warning], SMALL)]
    line, warns = in_turn(pages + [(line, False) for line in packed(notes, NORMAL)], turn)
    if warns:
        canvas.pen.rectangle((0, 0, WIDTH, BAR_HEIGHT - 2), fill=1)
    canvas.text(line, SMALL if warns else fitting(line, WIDTH, NORMAL, SMALL), 8, align="centre", dark=warns)


def _where(match: MatchView) -> str:
    rounds = match.options.get("rounds")
    return f"{match.title}, round {match.number}" + (f" of {rounds}" if rounds else "")


def _notes(now: RoundView) -> list[str]:
    """The game's own lines, less those that have a place of their own on the screen."""
    notes = [line for line in now.lines if not (now.top_discard and line.endswith(now.top_discard))]
    return notes + [f"{s.name}: {counted(s.penalties, 'penalty card')}" for s in now.seats if s.penalties]


def _aside(match: MatchView) -> str:
    if match.questions:
        return "Menu: question"
    if match.round.caller is not None:
        return "Last turn"
    return " ".join(card for _, card in match.round.trick[-_TRICK_CARDS_SHOWN:])


def _champions(match: MatchView) -> str:
    best = [standing.name for standing in match.standings if standing.place == 1]
    return f"{listed(best)} {'wins' if len(best) == 1 else 'share'} the match!"


def _tables(title: str, rows: Sequence[tuple[str, int]]) -> list[tuple[str, Sequence[tuple[str, int]]]]:
    return [(title, rows[start : start + _SCORES_A_PAGE]) for start in range(0, len(rows), _SCORES_A_PAGE)]


def _table(canvas: Canvas, title: str, rows: Sequence[tuple[str, int]]) -> None:
    middle, half = WIDTH // 2, width(title, SMALL) // 2 + 3
    canvas.pen.line((0, 25, middle - half, 25), fill=1)
    canvas.pen.line((middle + half, 25, WIDTH, 25), fill=1)
    canvas.text(title, SMALL, 29, align="centre")
    canvas.pen.line((middle, 32, middle, _FOOT), fill=1)
    for place, (name, number) in enumerate(rows):
        left, baseline = place % 2 * (middle + 4), 39 + place // 2 * NORMAL.line
        right = left + middle - 3
        taken = canvas.text(str(number), BOLD, baseline, left=left, right=right, align="right")
        room = right - taken - 2 - left
        canvas.text(name, fitting(name, room, NORMAL, SMALL), baseline, left=left, right=left + room)
