"""How a trick of Kazhuta leaves the table, who leads next, and when the round is over."""

from abc import ABC
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from companion.rules.counts import Counts
from companion.rules.events import UNREAD, Event
from companion.rules.kazhuta.strikes import StrikeJudge
from companion.rules.kazhuta.trick import Fate, Play, Trick
from companion.rules.round import Hindsight, Proof
from companion.rules.words import listed


class LastTrick(NamedTuple):
    """What the next lead follows from."""

    fates: frozenset[Fate]
    fates_if_misread: frozenset[Fate]
    events: tuple[int, ...] = ()
    unsure: tuple[int, ...] = ()


class Disputed(NamedTuple):
    """A card that stands out of turn only because its seat is unsure."""

    play: Play
    turn: int


class TrickJudge(StrikeJudge, ABC):
    """The part of a round of Kazhuta that rules on `clear` and `collect`."""

    trick: Trick
    last: LastTrick | None = None  # None while anyone may lead
    opened = False
    blind = False  # the camera has lost track, and has not seen a trick leave since
    refused: tuple[Play, ...] = ()  # since the last card that stood
    disputed: Disputed | None = None  # in this trick
    gap_noted = False  # in this trick

    def on_clear(self, event: Event) -> None:
        self._take_away(event, struck=False)

    def on_collect(self, event: Event) -> None:
        self._take_away(event, struck=True)

    def leaders(self, fates: Iterable[Fate]) -> list[int]:
        """Who may lead after a trick: the seat that it went to, or the next with cards."""
        leaders = []
        for struck, winner in sorted(fates):
            if struck:
                leaders.append(winner)
                continue
            for seat in (winner, *self.after(winner)[:-1]):
                if not self.counts.is_empty(seat):
                    leaders.append(seat)
                if self.counts.fewest(seat):
                    break
        return list(dict.fromkeys(leaders))

    def new_trick(self, leader: int) -> Trick:
        order = (leader, *(seat for seat in self.after(leader)[:-1] if not self.counts.is_empty(seat)))
        return Trick(
            order=order,
            may_be_out=frozenset(seat for seat in order[1:] if not self.counts.fewest(seat)),
            free=bool(self.options["free-first-trick"]) and not self.opened,
            joined_late=self.blind,
        )

    def lay(self, play: Play) -> None:
        if not self.trick.plays:
            self.trick = self.new_trick(play.seat)
        self.trick = self.trick.with_play(play)
        self.counts = self.counts.add(play.seat, -1)
        self.hands.give_up(play)
        self.opened, self.refused = True, ()
        if play.seat in self.out:
            self.out.remove(play.seat)

    def assume_cards(self, seats: Iterable[int]) -> None:
        if not self.gap_noted:
            names = listed([self.names[seat] for seat in seats])
            self.doubt("missed-event", f"No card was seen from {names}, but the table went on")
        for seat in seats:
            play = Play(seat, UNREAD, self.at)
            self.hands.reveal(play)
            self.lay(play)
        self.gap_noted = True
        if not all(play.seat_sure for play in self.trick.plays):
            self.counts = self.counts.doubted()  # the missing card may be the one whose seat is unsure

    def distrust_trick(self) -> None:
        """The table's move contradicts the unsure cards, so they count as unread."""
        self.hands.drop_claims_on(play.at for play in self.trick.plays if not play.reading.sure)
        self.trick = self.trick.with_unsure_cards_unread()

    def rethink_disputed_card(self, mover: int | None) -> None:
        """Play does not fit the unsure seat: the card came from the seat in turn, or else it went back."""
        if self.disputed:
            play, turn = self.disputed
            moved = turn == mover or turn in [other.seat for other in self.trick.plays]
            self.rethink(play.at, Hindsight("taken-back") if moved else Hindsight("played-by", (turn,)))

    def _take_away(self, event: Event, struck: bool) -> None:
        self._rethink_refused_cards()
        seen = {Fate(struck, seat) for seat in self.seated if event.seat in (None, seat)}
        if self.disputed and (self.trick.passed or not seen & self.trick.fates(trust=True)):
            self.rethink_disputed_card(None)
        if not self.trick.plays:
            if self.blind or (self.refused and not self.opened):
                self.opened, self.last = True, LastTrick(frozenset(seen), frozenset(seen))
                if self.refused:
                    self.on_lost_track(event)  # the table played a trick of cards that were all refused
        elif missing := self._missing_cards(struck):
            self.assume_cards(missing)
            self.resolve(seen & self.trick.fates(trust=False) or seen, self.unless(event.seat_sure))
        elif not seen & self.trick.fates(trust=True) and (still_in := self._not_out_after_all(event.seat)):
            self.assume_cards(still_in)
            self.resolve(seen, (self.at,))
        elif agreed := seen & self.trick.fates(trust=True):
            self.resolve(agreed, self.unless(event.seat_sure))
        else:
            self._wrong_collector(event, seen)
        self.blind = False

    def _rethink_refused_cards(self) -> None:
        """The trick is over, and the seats that were skipped never played: so their cards were missed."""
        if not self.refused:
            return
        trick = self.trick
        if not self.opened:
            seen = [play.seat for play in self.refused]
            gaps = [(play, self.after(play.seat)[-2:-1]) for play in self.refused]
            gaps = [(play, seats) for play, seats in gaps if seats[0] not in seen]
        else:
            if not trick.plays and self.last and (leaders := self.leaders(self.last.fates)):
                trick = self.new_trick(leaders[0])
            waiting = trick.waiting if trick.may_go_on(trust=False) else []
            gaps = [
                (play, tuple(trick.skipped_by(play.seat))) for play in self.refused if play.seat in waiting
            ]
        if gaps:
            play, seats = min(gaps, key=lambda gap: len(gap[1]))
            self.rethink(play.at, Hindsight("missed", seats))

    def _missing_cards(self, struck: bool) -> list[int]:
        trick = self.trick
        if trick.joined_late or not (trick.due and trick.may_go_on(trust=True)):
            return []
        if not struck or trick.free:
            return trick.due
        if any(fate.struck for fate in trick.fates(trust=False)):
            if not trick.fates(trust=True):
                self.distrust_trick()
            return []
        return trick.due[: len(trick.passed) + 1]

    def _not_out_after_all(self, collector: int | None) -> list[int]:
        """A seat that was taken to be out, but whose missed card would explain this pick-up."""
        maybe = [seat for seat in self.trick.waiting if seat in self.trick.may_be_out]
        if collector in maybe:
            return [collector]
        looks_clean = not any(fate.struck for fate in self.trick.fates(trust=True))
        return maybe[:1] if collector is not None and looks_clean else []

    def _wrong_collector(self, event: Event, seen: set[Fate]) -> None:
        trick = self.trick
        as_read, if_misread = trick.fates(trust=True), trick.fates(trust=False)
        if not as_read:
            self.resolve(seen, (self.at,))
            return
        rightful = max(as_read)
        seat = rightful.seat if event.seat is None else event.seat
        name, due = self.names[seat], self.names[rightful.seat]
        if not rightful.struck:
            reason, short = f"{name} picked up a trick that should be thrown away", "Throw that trick away"
        else:
            wrong = "was thrown away" if event.seat is None else f"was picked up by {name}"
            reason = (
                f"The trick was struck with {trick.plays[-1].reading.label} and {wrong}, but it is {due}'s"
            )
            short = f"{due} must pick up" + ("" if event.seat is None else f", not {name}")
        proof = Proof(
            cites=[play.at for play in trick.plays],
            unsure=(*self.unless(event.seat_sure), *(trick.unsure if if_misread != as_read else ())),
            guessed=len(as_read) > 1,
        )
        if self.foul("wrong-collector", seat, reason, short, proof):
            self.resolve(as_read, ())
            return
        self.distrust_trick()
        if event.seat is None and self.trick.due and self.trick.may_go_on(trust=True):
            self.assume_cards(self.trick.due)
        if event.seat_sure:
            self.resolve(seen & self.trick.fates(trust=True) or seen, ())
        else:
            self.resolve(seen | as_read, (self.at,))

    def resolve(self, fates: set[Fate], unsure: tuple[int, ...]) -> None:
        """Take the trick off the table. With several fates, all that follows allows for each."""
        trick, counts = self.trick, self.counts
        collectors = sorted(fate.seat for fate in fates if fate.struck)
        thrown = len(collectors) < len(fates)
        unseen = [] if trick.joined_late else trick.passed if collectors else trick.waiting
        for seat in unseen:
            counts = counts.emptied(seat) if seat in trick.may_be_out else counts.doubted()
        if len(fates) > 1 or unseen:
            unsure += (self.at,)
        for seat in collectors:
            self.hands.pick_up(seat, trick.plays, self.at, unsure)
        if not collectors:
            self.hands.throw_away(trick.plays)
        outcomes = [counts.add(seat, len(trick.plays)) for seat in collectors] + [counts] * thrown
        self.counts = reduce(Counts.either, outcomes)
        self.last = self._last_trick(fates, unseen if thrown else [])
        self.trick, self.refused, self.disputed, self.gap_noted = Trick(), (), None, False
        self.out = [seat for seat in dict.fromkeys([*self.out, *trick.order]) if self.counts.is_empty(seat)]
        still_in = [seat for seat in self.seated if not self.counts.is_empty(seat)]
        if len(still_in) == 1 or (not still_in and len(fates) == 1):
            self.lose(still_in[0] if still_in else min(fates).seat, "")

    def _last_trick(self, fates: set[Fate], unseen: list[int]) -> LastTrick:
        """The highest card may have been an unsure one, or the unseen last card of a seat that is now out."""
        trick, others = self.trick, {Fate(False, seat) for seat in unseen}
        if trick.unsure and not all(fate.struck for fate in fates):
            others.update(fate for fate in trick.fates(trust=False) if not fate.struck)
        events = (*(play.at for play in trick.plays), self.at)
        return LastTrick(
            frozenset(fates), frozenset(fates | others), events, trick.unsure + self.unless(not unseen)
        )
