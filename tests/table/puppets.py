"""A table with puppet arms, filmed as it is worked, for tests that need one exact thing to happen."""

from functools import cache

import cv2
import numpy as np

from companion.cards import Card
from companion.devices.camera import make_frame
from companion.sim.art.decks import DECKS
from companion.sim.art.faces import back, face
from companion.table.table import Table
from companion.vision.recogniser import Recogniser

WIDTH, HEIGHT = 1024, 576
CARD = (100, 140)
MIDDLE = complex(WIDTH, HEIGHT) / 2
SEATS = {"top": MIDDLE - 420j, "bottom": MIDDLE + 420j, "left": MIDDLE - 650, "right": MIDDLE + 650}
SKIN = (110, 145, 200)


@cache
def printed(name):
    deck = DECKS["classic"]
    sheet = back(deck) if name == "back" else face(deck, Card.parse(name))
    return cv2.resize(np.asarray(sheet)[..., ::-1], CARD, interpolation=cv2.INTER_AREA) // 10 * 9


@cache
def cloth(colour):
    weave = np.random.default_rng(0).normal(0, 9, (HEIGHT // 24, WIDTH // 24, 1))
    return cv2.resize((weave + colour).clip(0, 255).astype(np.uint8), (WIDTH, HEIGHT))


def paint(picture, name, place, degrees=0):
    warp = cv2.getRotationMatrix2D((CARD[0] / 2, CARD[1] / 2), degrees, 1)
    warp[:, 2] += (place.real - CARD[0] / 2, place.imag - CARD[1] / 2)
    cv2.warpAffine(printed(name), warp, (WIDTH, HEIGHT), picture, borderMode=cv2.BORDER_TRANSPARENT)


def pixel(place):
    return round(place.real), round(place.imag)


class Puppets:
    def __init__(self, fps=15, colour=(70, 110, 50), skin=SKIN, lying=()):
        self.table, self.gestures = Table(Recogniser()), []
        self.fps, self.time = fps, 0.0
        self.colour, self.skin = colour, skin
        self.lying = {name: (place, 0) for name, place in lying}  # "back 2" is another back
        self.hands, self.holding = {}, {}
        self.lens = lambda picture: picture
        self.wait(0.2)

    def picture(self):
        picture = cloth(self.colour).copy()
        for name, (place, degrees) in self.lying.items():
            paint(picture, name.split()[0], place, degrees)
        for seat, place in self.hands.items():
            if seat in self.holding:
                paint(picture, self.holding[seat][0].split()[0], place, self.holding[seat][1])
            inwards = (place - SEATS[seat]) / abs(place - SEATS[seat] or 1)
            cv2.line(picture, pixel(place - 900 * inwards), pixel(place - 55 * inwards), self.skin, 70)
        return self.lens(picture)

    def film(self):
        self.gestures += self.table.see(make_frame(self.time, self.picture()))
        self.time += 1 / self.fps

    def wait(self, seconds):
        for _ in range(round(seconds * self.fps)):
            self.film()

    def move(self, seconds=0.33, **targets):
        starts = {seat: self.hands.get(seat, SEATS[seat]) for seat in targets}
        steps = round(seconds * self.fps)
        for step in range(1, steps + 1):
            eased = 1 - (1 - step / steps) ** 2
            self.hands |= {seat: start + (targets[seat] - start) * eased for seat, start in starts.items()}
            self.film()

    def reach(self, seat, place, card=None, degrees=0):
        if card:
            self.holding[seat] = card, degrees
        self.move(**{seat: place})
        self.wait(0.2)

    def let_go(self, seat):
        name, degrees = self.holding.pop(seat)
        self.lying[name] = self.hands[seat], degrees

    def leave(self, *seats):
        self.move(**{seat: SEATS[seat] for seat in seats})
        for seat in seats:
            del self.hands[seat]
            self.holding.pop(seat, None)
        self.wait(0.4)

    def play(self, seat, card, place=MIDDLE, degrees=0):
        self.reach(seat, place, card, degrees)
        self.let_go(seat)
        self.leave(seat)

    def take(self, seat, *cards):
        self.reach(seat, self.lying[cards[-1]][0])
        for card in cards:
            self.holding[seat] = card, self.lying.pop(card)[1]
        self.leave(seat)

    def told(self, *kinds):
        return [gesture for gesture in self.gestures if isinstance(gesture, kinds)]
