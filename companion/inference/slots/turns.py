"""What is drawn, taken and thrown in a game played from slots."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from operator import attrgetter

from companion.inference import costs
from companion.inference.clues import Clue, Way
from companion.inference.faces import (
    AT_ONCE_S,
    BEARING_S,
    ONE_FRAME_S,
    ONE_MOVEMENT_S,
    ClueFinder,
    Landing,
    Lift,
    between,
    cheapest_first,
    landing_clue,
    same_visit,
)
from companion.inference.hypotheses import SNAP, TAKE
from companion.inference.seating import Seating
from companion.inference.slots.handlings import Handlings
from companion.inference.slots.layout import BESIDE_MM
from companion.inference.slots.places import CARRYING_S, LOOKING_S, Places, Reach, Touch
from companion.inference.slots.showdown import Showdown
from companion.observations import CARD_WIDTH, Arm, Laid, Lying, Moved, Observation, Paused, Turned
from companion.rules.events import PENALTY_SLOT, UNSEEN_SLOT, Slot, Target
from companion.rules.game import Transfer
from companion.rules.state import State

_DISCARD = Transfer("hand", "pile", face_up=True)
_REFILL = Transfer("hand", "slot")


class SlotClues(ClueFinder):
    BACKS_MATTER = True

    def __init__(self, seating: Seating, state: Callable[[], State]) -> None:
        super().__init__(seating, state)
        self._places = Places(self)
        self._uncovered_keys: dict[int, int] = defaultdict(lambda: next(self.keys))  # by landing
        self._handlings, self._showdown = Handlings(self, self._places), Showdown(self, self._places)

    def see(self, observation: Observation) -> None:
        self._places.see(observation)
        if isinstance(observation, Paused):
            after_a_face = any(same_visit(each.arm, observation.arm) for each in self.landings[-2:])
            if after_a_face or math.dist(observation.place, self._places.middle) < BESIDE_MM:
                self.changed(observation.time + BEARING_S - CARRYING_S)
        elif isinstance(observation, Moved) and observation.arm:
            self._land_on_twin(observation)
        super().see(observation)

    def _land_on_twin(self, moved: Moved) -> None:
        """With two packs a card is often snapped onto its twin, which then only seems to move."""
        under = self.lying(moved.card.id)
        if not (under and self.has_a_copy(under)):
            return
        if under in self._pile_at(moved.time)[-2:]:
            landing = self.land(Laid(moved.time, moved.card, moved.arm, AT_ONCE_S, under.picture))
            landing.shifted, landing.again = True, [under.key, *under.again]

    def _pile_at(self, time: float, since: float = -math.inf) -> list[Landing]:
        """Lowest first."""
        return [each for each in self._places.thrown(since) if each.lay_at(time)]

    def pick_up(self, cards: Iterable[Lying], time: float) -> None:
        self._places.pick_up(cards := list(cards), time)
        super().pick_up(cards, time)

    def begin_round(self, time: float) -> None:
        super().begin_round(time)
        self._places.begin_round(time)

    def land(self, seen: Laid | Turned) -> Landing:
        self._places.land(landing := super().land(seen))
        return landing

    def is_one_lot(self, lift: Lift, arm: Arm | None, newest: float) -> bool:
        return newest < lift.time and same_visit(arm, lift.arm)

    def find(self, since: float) -> Iterator[Clue]:
        if not (places := self._places).is_settled():
            return
        thrown, shown = places.thrown(since - BEARING_S), {turning.landing for turning in places.turnings}
        # A slot that the deal did not show is first seen when its card is handled.
        touches, new = (
            places.in_hands(each, since - BEARING_S) for each in (places.touches, places.additions)
        )
        for landing in thrown:
            others = [each for each in thrown if abs(each.time - landing.time) < ONE_MOVEMENT_S]
            theirs = {each.arm.id for each in others if each.arm and not same_visit(each.arm, landing.arm)}
            own = [each for each in new if same_visit(each.arm, landing.arm)]
            sources = self._sources(landing, [t for t in touches if not (t.arm and t.arm.id in theirs)] + own)
            new = [each for each in new if each not in sources.values()]
            if landing.time >= since and not (landing.found and self._has_begun_before(landing)):
                yield self._thrown(landing, sources)
                yield from self._uncovered(landing)
            touches = self._unspent(landing, sources, touches)
        yield from (
            self._taken(lift) for lift in between(self.lifts, since) if not shown.issuperset(lift.cards)
        )
        yield from self._draws(since)
        yield from (clue for clue in map(self._unseen_snap, touches) if clue and clue.time >= since)
        penalties = [each for each in new if each in places.penalties and self._came_from_the_deck(each)]
        # An arm that lays out several new backs is dealing.
        new = [one for one in new if sum(same_visit(one.arm, each.arm) for each in places.additions) < 2]
        touches = sorted([*touches, *(each for each in new if each not in penalties)], key=attrgetter("time"))
        yield from (clue for clue in self._handlings.among(touches) if clue.time >= since)
        yield from (self._penalty(each) for each in penalties if each.time >= since)
        yield from self._showdown.find(since)

    def _has_begun_before(self, landing: Landing) -> bool:
        return self.landings[0].time < landing.time

    def _sources(self, landing: Landing, touches: list[Touch]) -> dict[int, Touch]:
        """By seat, the slot that a face on the pile may have come from."""
        time, found = landing.time, {}
        near = [
            touch
            for touch in touches
            if -self._overlap(touch, landing) < time - touch.time < CARRYING_S
            and time - touch.refilled < 1.5 * ONE_MOVEMENT_S
        ]
        for touch in sorted(near, key=lambda t: (t.lifted, t.refilled > time, -abs(time - t.time))):
            assert touch.spot.seat is not None
            found[touch.spot.seat] = touch
        return found

    def _overlap(self, touch: Touch, landing: Landing) -> float:
        """A shift shows only once the arm has left the slot, and it may go to the pile first."""
        if touch.lifted:
            return AT_ONCE_S
        return 2 * ONE_MOVEMENT_S if same_visit(touch.arm, landing.arm) else 2 * AT_ONCE_S

    def _unspent(self, landing: Landing, sources: dict[int, Touch], touches: list[Touch]) -> list[Touch]:
        if any((each.time, each.key) > (landing.time, landing.key) for each in self.brought_with(landing)):
            return touches  # either may be the slot's card
        seats = self.seats(landing.arm)
        own = [t for seat, t in sources.items() if seats[seat] < costs.HINT or same_visit(t.arm, landing.arm)]
        return [touch for touch in touches if touch not in own]

    def _thrown(self, landing: Landing, sources: dict[int, Touch]) -> Clue:
        alone = not self.brought_with(landing)
        ways, nothing = [], costs.HINT if landing.shifted else self.cost_of_phantom(landing, doubts=not alone)
        if not landing.twin:  # a missed snap leaves no gap, and may only now have come to light
            nothing = min(nothing, costs.MISSED_FACE + costs.COMES_TO_LIGHT)
        if turn_up := self.verbs.get((Transfer("deck", "pile", face_up=True),)):
            first = landing.found or all(other.time >= landing.time for other in self.landings)
            ways.append(Way(costs.HINT * bool(sources) if first else costs.MISSED_FACE, turn_up))
        if landing.found:
            return landing_clue(landing, ways, costs.HINT)
        discard, snap = self.verbs.get((_DISCARD,)), self.verbs.get((SNAP,))
        # An arm that shifts a back on its way here has made an exchange, whoever's that slot seemed to be.
        shifts = (t for t in sources.values() if not t.lifted and same_visit(t.arm, landing.arm))
        shifted = next(shifts, None)
        for seat, by_arm in self.players_of(landing).items():
            touch = sources.get(seat) or shifted
            from_hand, exchanged, snapped, slot = self._origin(landing, seat, touch)
            cost = min(by_arm, costs.MISSED_LIFT) if touch and touch.lifted else by_arm
            ways += [Way(cost + from_hand, discard, seat)] if discard else []
            ways += [Way(cost + snapped, snap, seat, slot)] if snap else []
            if verb := self.verbs.get((SNAP, _REFILL)):
                ways.append(Way(cost + exchanged, verb, seat, slot))
            for owner, theirs in sources.items():
                if snap and owner != seat and same_visit(theirs.arm, landing.arm):
                    cost = by_arm + (costs.HINT if theirs.lifted else costs.FIDGET)
                    ways.append(Way(cost, snap, seat, None, (Target(owner, theirs.spot.name),)))
        brought = any(touch.lifted and same_visit(touch.arm, landing.arm) for touch in sources.values())
        least, by_chance = min(way.cost for way in ways), costs.FIDGET * brought
        ways = [way for way in ways if way.cost < least + costs.ACCIDENT]
        clue = landing_clue(landing, ways, nothing + by_chance * alone)
        return replace(
            clue, late=self.cost_of_lateness(landing) + by_chance, stacked=True, faint=landing.shifted
        )

    def _uncovered(self, landing: Landing) -> Iterator[Clue]:
        """A card that shows again from under the top one may be the only sign that that was taken."""
        twin = landing.twin
        pile = self._pile_at(landing.time, since=twin.time) if twin else []
        above = [each for each in pile[1:] if each.time < landing.time]
        if above and pile[0] is twin and landing.arm:
            ways = cheapest_first(self.ways(TAKE, self.seats(landing.arm)))
            key, lifts = self._uncovered_keys[landing.key], frozenset([above[-1].key])
            yield Clue(key, landing.time - ONE_FRAME_S, ways, slack=AT_ONCE_S, lifts=lifts, faint=True)

    def _origin(self, landing: Landing, seat: int, touch: Touch | None) -> tuple[float, float, float, Slot]:
        """The costs of its coming from the hand, a slot that is filled again, and one left empty."""
        if touch is None:
            if self._went_to_a_slot(landing, seat):
                return costs.HINT, 0.0, costs.SEEN_AGAIN, UNSEEN_SLOT
            return 0.0, costs.MISSED_EXCHANGE, costs.MISSED_LIFT, UNSEEN_SLOT
        # A penalty card is never snapped or replaced, and a card that lies askew can pass for one.
        slot = UNSEEN_SLOT if touch.spot.name == PENALTY_SLOT or touch.spot.seat != seat else touch.spot.name
        if not touch.lifted:
            return costs.SEEN_AGAIN, 0.0, costs.MISSED_LIFT, slot
        sent_back = landing.lift is not None and landing.lift.time < touch.refilled
        if touch.refilled - landing.time < CARRYING_S and not sent_back:
            return costs.MISSED_LIFT, 0.0, costs.MISSED_LIFT, slot
        bare = not self.waits(landing.time, CARRYING_S + ONE_MOVEMENT_S)
        return costs.MISSED_FACE, costs.MISSED_LIFT if bare else 0.0, 0.0, slot

    def _went_to_a_slot(self, landing: Landing, seat: int) -> bool:
        """To take a card, or afterwards to leave one. A drawn card is also pondered over the slots."""
        time = landing.time
        for _, _, pause, slot in between(self._places.reaches, time - 2 * ONE_MOVEMENT_S, time + CARRYING_S):
            own = slot and slot.seat == seat and same_visit(pause.arm, landing.arm)
            if own and (pause.took or (pause.seconds and pause.time > time)):
                return True
        return False

    def _unseen_snap(self, touch: Touch) -> Clue | None:
        """A back was carried to the pile and its slot stays bare, but no face was seen to land."""
        time, places, snap = touch.time, self._places, self.verbs.get((SNAP,))
        if not (snap and places.pile) or touch.came_back or self.waits(time, LOOKING_S):
            return None
        stops = (reach.pause for reach in between(places.reaches, time, time + CARRYING_S))
        at_the_pile = (stop for stop in stops if math.dist(stop.place, places.pile) < CARD_WIDTH)
        stop = next((stop for stop in at_the_pile if same_visit(stop.arm, touch.arm)), None)
        if stop is None or any(each.spot is touch.spot for each in places.turnings):
            return None
        way = Way(costs.MISSED_FACE, snap, touch.spot.seat, touch.spot.name, unseen=1)
        return Clue(touch.key, stop.time, (way,), costs.PHANTOM_LIFT, slack=ONE_MOVEMENT_S, faint=True)

    def _taken(self, lift: Lift) -> Clue:
        nothing = self.cost_of_no_lift(lift)
        ways = self.ways(TAKE, self.seats(lift.arm), costs.HINT * (len(lift.cards) - 1))
        if len(lift.cards) > 1 and (verb := self.verbs.get((Transfer("pile", "deck", cards=None),))):
            ways, nothing = [*ways, Way(0.0, verb)], min(nothing, costs.FIDGET)
        newest = max(card.time for card in lift.cards)
        later = between(self.landings, newest + 0.01, lift.time + AT_ONCE_S)
        if any(card.lay_at(lift.time + AT_ONCE_S) for card in later):  # so it may only have been covered
            nothing = min(nothing, costs.SEEN_AGAIN)
        return self.lift_clue(lift, lift.time, ways, nothing)

    def _draws(self, since: float) -> Iterator[Clue]:
        """All that shows of a draw is a stop at the deck by an arm that has no other business there."""
        visits: list[list[Reach]] = []
        for reach in between(self._places.reaches, max(since - BEARING_S, self._places.dealt_at)):
            if self._is_at_the_deck(reach.pause) and not self._has_other_business(reach.pause):
                recent = (visit for visit in visits if reach.time - visit[0].time < ONE_MOVEMENT_S)
                if own := next((v for v in recent if same_visit(v[0].pause.arm, reach.pause.arm)), None):
                    own.append(reach)
                else:
                    visits.append([reach])
        for visit in visits:
            key, time, pause, _ = visit[0]
            seats, took = self.seats(pause.arm), {reach.pause.took for reach in visit} - {None}
            penalties = between(self._places.penalties, time, time + CARRYING_S)
            if time < since or any(seats[touch.spot.seat or 0] < costs.HINT for touch in penalties):
                continue
            if not self.landings and self.waits(time, CARRYING_S):  # the first discard may be turning up
                continue
            ways = self.ways(Transfer("deck", "hand"), seats, costs.HINT * (took == {False}))
            earlier = frozenset(each[0].key for each in visits if 0 < time - each[0].time < BEARING_S)
            yield Clue(
                key,
                time,
                cheapest_first(ways),
                self._cost_of_no_draw(visit),
                slack=ONE_MOVEMENT_S / 2,
                reverses=frozenset() if pause.took else earlier,
                seats=tuple(seats.items()),
            )

    def _cost_of_no_draw(self, visit: list[Reach]) -> float:
        time, arm = visit[0].time, visit[0].pause.arm
        if 0 < (wait := self.landings[0].time - time if self.landings else 0.0) < CARRYING_S:
            return max(wait - 1.5 * ONE_MOVEMENT_S, 0.0)  # the first discard is turned up without a look
        threw = any(same_visit(each.arm, arm) for each in between(self.landings, time - CARRYING_S, time))
        if threw or not any(reach.pause.seconds for reach in visit):
            return costs.SEEN_AGAIN
        return costs.PHANTOM_DRAW if any(reach.pause.took for reach in visit) else costs.IDLE_REACH

    def _is_at_the_deck(self, pause: Paused) -> bool:
        """Fingers that come from the far side of the discards stop between the two."""
        deck = self._places.deck
        to_pile = math.dist(pause.place, self._places.pile) if self._places.pile else math.inf
        if deck is None:
            return (
                math.dist(pause.place, self._places.middle) < BESIDE_MM
                and to_pile > CARD_WIDTH
                and not self._places.slot_at(pause.place)
            )
        to_deck = math.dist(pause.place, deck.place)
        return to_deck < min(CARD_WIDTH * 1.1, to_pile + CARD_WIDTH / 3 * bool(pause.took))

    def _has_other_business(self, pause: Paused) -> bool:
        start, end = pause.time - ONE_MOVEMENT_S, pause.time + pause.seconds + ONE_MOVEMENT_S
        arms = [each.arm for each in between(self.landings, start, end)]
        arms += [each.arm for each in between(self.lifts, start, end)]
        arms += [
            each.arm
            for each in between(self._places.additions, start - ONE_MOVEMENT_S, pause.time + CARRYING_S)
        ]
        return any(same_visit(arm, pause.arm) for arm in arms)

    def _came_from_the_deck(self, touch: Touch) -> bool:
        """A card that is being swapped may also be set down beside the slots."""
        reaches = between(self._places.reaches, touch.time - CARRYING_S, touch.time)
        return any(self._is_at_the_deck(reach.pause) for reach in reaches)

    def _penalty(self, touch: Touch) -> Clue:
        """A card beside someone's slots shows that the table saw their foul."""
        start = touch.time - 2 * BEARING_S
        keys = frozenset(each.key for each in between(self.landings, start))
        keys |= {each.key for each in between(self._places.touches, start)}
        seats = tuple((seat, costs.WRONG_ARM * (seat != touch.spot.seat)) for seat in self.seated)
        return Clue(touch.key, touch.time, nothing=costs.IDLE_REACH, reverses=keys, seats=seats)
