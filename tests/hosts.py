"""Whoever minds the box for an evening, by its buttons or by a phone. Each counts their presses or taps."""

from companion.cards import Card, Suit
from companion.devices.buzzer import Sound
from companion.frames import Frame
from companion.kiosk.chirps import chirp
from companion.kiosk.services import Services
from companion.store.store import Store
from tests.kiosk.box import Box
from tests.web.rig import Rig

INTERRUPTIONS = Sound.FOUL, Sound.QUESTION


class Host:
    def __init__(self, folder, picture):
        self.folder, self.frame = folder, Frame(0.0, picture, picture)
        self.presses, self.chirps = 0, []
        self.plug_in()

    def plug_in(self):
        self.store = Store.open(self.folder)
        self.box = self.switch_on()

    def pull_the_plug(self):
        self.box.__exit__()
        self.store.close()

    def sees(self, gestures, time):
        def see(umpire):
            before = umpire.view
            for gesture in gestures:
                umpire.see(gesture)
            umpire.tick(time)
            self.chirps += [sound for sound in [chirp(before, umpire.view)] if sound in INTERRUPTIONS]

        self.box.do(see)


class AtTheButtons(Host):
    def switch_on(self):
        return Box(Services(frame=lambda: self.frame), self.store)

    def tap(self, *labels, then=()):
        before = self.box.presses
        self.box.tap(*labels)
        self.box.pick(*then)
        self.presses += self.box.presses - before

    def start(self, game):
        self.tap("Game", then=[game.title])
        self.tap("Players", "Fewer", "Done", "Start", "OK")

    def misdeal(self):
        self.tap("Undo", "Misdeal", "Redeal")

    def pause(self):
        self.tap("Menu", then=["Pause"])

    def resume(self):
        self.tap("Play")

    def correct(self, event, card):
        self.tap("Fix")
        if not self.box.offers("Card"):
            self.tap(then=[event.text])
        self.tap("Card")
        if len(event.cards) > 1:
            wrong = Card.parse(event.cards[0])
            self.tap(wrong.label, *["Suit"] * (([*Suit].index(card.suit) - [*Suit].index(wrong.suit)) % 4))
        self.tap("OK")

    def judge(self, foul, uphold):
        assert self.box.shows(foul.label)
        self.tap("Uphold" if uphold else "Dismiss")

    def undo(self):
        self.tap("Undo", "Undo")

    def answer(self, question, choice):
        if self.box.offers(choice):
            self.tap(choice)
        else:
            self.tap("Pick")
            self.tap(
                choice if self.box.offers(choice) else "Other",
                then=[] if self.box.offers(choice) else [choice],
            )

    def call(self, seat):
        self.tap("Call")  # and nobody looks to see whom the box took for the caller

    def join(self, name):
        self.tap("Menu", then=["Players", "Someone joins", f"Just {name}", self.box.match.names[-1]])

    def ask_seats(self):
        self.tap("Seats")

    def next_round(self):
        self.tap("Next")


class OnAPhone(Host):
    """A command counts as one tap, whatever it takes to get to it on the page."""

    def switch_on(self):
        rig = Rig(self.store)
        self.phone = rig.phone()
        return rig

    def send(self, command, **fields):
        self.presses += 1
        response = self.box.send(self.phone, command, **fields)
        assert response.status_code == 200, response.text

    def start(self, game):
        self.send("start", game=game.name, players=["P1", "P2", "P3"], options=[], across=[])
        self.ask_seats()

    def misdeal(self):
        self.send("misdeal")

    def pause(self):
        self.send("pause")

    def resume(self):
        self.send("resume")

    def correct(self, event, card):
        self.send("change-card", event=event.id, version=event.version, card=str(card))

    def judge(self, foul, uphold):
        self.send("judge", event=foul.event, seat=foul.seat, kind=foul.kind, state=foul.state, uphold=uphold)

    def undo(self):
        self.send("undo", undo=self.box.match.undo_id)

    def answer(self, question, choice):
        self.send(
            "answer", event=question.event.id, text=question.text, choice=question.choices.index(choice)
        )

    def call(self, seat):
        self.send("call", seat=seat)

    def join(self, name):
        self.send("join", name=name)

    def ask_seats(self):
        self.send("ask-seats")

    def next_round(self):
        self.send("next-round")
