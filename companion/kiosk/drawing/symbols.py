"""Suits and arrows. The red suits are hollow and the black ones solid, so outline alone need not tell."""

from functools import cache

from PIL import Image, ImageDraw, ImageFilter

SUITS = "♠♥♦♣"
_SMALL = """
...#...  .##.##.  ...#...  ..###..  .......  .......  ....#  #....
..###..  #..#..#  ..#.#..  ..###..  ...#...  #######  ...##  ##...
.#####.  #.....#  .#...#.  ##.#.##  ..###..  .#####.  ..###  ###..
#######  #.....#  #.....#  #######  .#####.  ..###..  .####  ####.
#######  .#...#.  .#...#.  ##.#.##  #######  ...#...  ..###  ###..
...#...  ..#.#..  ..#.#..  ...#...  .......  .......  ...##  ##...
..###..  ...#...  ...#...  ..###..  .......  .......  ....#  #....
"""
_NORMAL = """
....#....  .###.###.  ....#....  ...###...
...###...  #...#...#  ...#.#...  ..#####..
..#####..  #.......#  ..#...#..  ..#####..
.#######.  #.......#  .#.....#.  ...###...
#########  #.......#  #.......#  ###.#.###
#########  .#.....#.  .#.....#.  #########
.##.#.##.  ..#...#..  ..#...#..  ###.#.###
....#....  ...#.#...  ...#.#...  ....#....
...###...  ....#....  ....#....  ...###...
"""
SYMBOLS = SUITS + "▲▼◀▶"
_FINE = 200  # large suits are drawn this size, then reduced


@cache
def symbol(character: str, size: int) -> Image.Image:
    """About `size` pixels high. Arrows come in one size."""
    place = SYMBOLS.index(character)
    if character not in SUITS or size <= 7:
        return _from_art(_SMALL, place)
    return _from_art(_NORMAL, place) if size <= 9 else _large(character, size)


def _from_art(sheet: str, place: int) -> Image.Image:
    rows = [line.split()[place] for line in sheet.strip().splitlines()]
    levels = bytes(255 * (dot == "#") for row in rows for dot in row)
    return Image.frombytes("L", (len(rows[0]), len(rows)), levels).convert("1")


def _large(suit: str, size: int) -> Image.Image:
    fine = Image.new("L", (_FINE, _FINE))
    pen = ImageDraw.Draw(fine)
    discs, polygon = {
        "♠": ([(50, 118, 46), (150, 118, 46)], [(100, 0), (186, 90), (100, 140), (14, 90)]),
        "♥": ([(52, 56, 52), (148, 56, 52)], [(100, 50), (190, 88), (100, 204), (10, 88)]),
        "♦": ([], [(100, -4), (186, 100), (100, 204), (14, 100)]),
        "♣": (
            [(100, 40, 40), (40, 122, 40), (160, 122, 40)],
            [(100, 60), (112, 108), (150, 122), (50, 122), (88, 108)],
        ),
    }[suit]
    for x, y, radius in discs:
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), fill=255)
    pen.polygon(polygon, fill=255)
    if suit in "♠♣":
        pen.polygon([(100, 100), (108, 165), (140, 200), (60, 200), (92, 165)], fill=255)
    shape = Image.new("L", (size + 2, size + 2))
    shape.paste(fine.resize((size, size), Image.Resampling.BOX).point(lambda v: 255 * (v >= 128)), (1, 1))
    if suit in "♥♦":
        shape.paste(0, mask=shape.filter(ImageFilter.MinFilter(5 if size > 16 else 3)))
    return shape.crop((1, 1, size + 1, size + 1)).convert("1")
