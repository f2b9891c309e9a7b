"""Keep the layout true to the table, one settled patch at a time, and say what changed."""

from dataclasses import replace
from functools import partial

from companion.frames import Reading
from companion.gestures import Gesture, Laid, Moved, Removed, Reread, Turned
from companion.table.blame import Blame, approaches, blame
from companion.table.changes import Explanation
from companion.table.evidence import picture_of, picture_of_pile
from companion.table.layout import Layout, Placed
from companion.table.looking import Looker
from companion.table.races import Glimpse, Landing, Pile, in_landing_order, with_covered_card
from companion.table.scene import Scene
from companion.table.shapes import Quad, mask_of
from companion.table.shots import Shot
from companion.table.sight import Found
from companion.table.telling import Teller
from companion.table.timing import When, came_from, when
from companion.table.visits import Visits

_OVER_THE_PILE = 0.9  # card lengths
_LINGERS_S = 0.2


class Keeper:
    def __init__(self, scene: Scene, looker: Looker, layout: Layout, visits: Visits, teller: Teller) -> None:
        self._scene, self._looker, self._layout = scene, looker, layout
        self._visits, self._teller = visits, teller
        self.pile = Pile()

    def record(self, explanation: Explanation, full: Shot) -> list[Gesture]:
        """Call this before the scene adopts the patch, while it still shows how things were."""
        changes = explanation.changes
        told = self._removals([change.card for change in changes if change.card and not change.seen])
        for change in changes:
            if change.card and change.seen:
                told += self._move(change.card, change.seen, full)
        if not explanation.held:
            for card, quad in explanation.dragged.items():
                card.quad, card.marks = quad, ()
            for seen in explanation.buried:
                self._layout.add(seen, self._scene.table, buried=True)
        held = [change.card for change in explanation.held]
        for seen, card in explanation.same.items():
            if card not in held:
                told += self.reread(card, seen, full)
        told += self._arrivals([change.seen for change in changes if change.seen and not change.card], full)
        return sorted(told, key=lambda gesture: gesture.time)

    def reread(self, card: Placed, seen: Found, full: Shot) -> list[Gesture]:
        """A sure reading is never taken back: only a doubtful one is bettered."""
        if seen.reading and card.reading and seen.reading.card == card.reading.card:
            card.marks = seen.marks
        if not seen.reading or (card.reading and not _is_better(seen.reading, card.reading)):
            return []
        card.reading, card.marks = seen.reading, seen.marks
        if not card.reported:
            return []
        return [Reread(self._scene.now.time, self._teller.lying(card), picture_of(seen.quad, full))]

    def _when(self, *quads: Quad) -> When:
        return when(self._scene, mask_of(quads, self._scene.table), self._scene.now)

    def _touched(self, quad: Quad, timing: When) -> tuple[Blame | None, float, list[Gesture]]:
        """Who handled a card that was already here, when, and that arm's pauses until then."""
        culprit = blame(self._visits.recent, quad, timing)
        if not culprit:
            return None, timing.time, []
        time = min(timing.time, max(timing.since, culprit.arrived))
        return culprit, time, self._teller.pauses_before(culprit, quad, time)

    def _removals(self, cards: list[Placed]) -> list[Gesture]:
        told: list[Gesture] = []
        for heap in _heaps(cards):
            quads = [card.quad for card in heap]
            middle = Quad.upright(sum(quad.centre for quad in quads) / len(quads), quads[0].up)
            culprit, time, pauses = self._touched(middle, self._when(*quads))
            lying = tuple(self._teller.lying(card) for card in reversed(heap) if card.reported)
            told += [*pauses, Removed(time, lying, self._teller.arm(culprit))] if lying else pauses
        self._layout.cards = [card for card in self._layout.cards if card not in cards]
        return told

    def _move(self, card: Placed, seen: Found, full: Shot) -> list[Gesture]:
        timing = self._when(seen.quad)
        culprit, _, told = self._touched(seen.quad, timing)
        was, turned = self._teller.pose(card.quad), card.face_up != seen.face_up
        if turned or card.quad.away_from(seen.quad) > 1:
            self._layout.lift(card, seen.quad)
        card.quad, card.face_up, card.marks = seen.quad, seen.face_up, seen.marks
        if turned:
            card.reading, card.reported = seen.reading, True
            self._looker.learn(seen, self._scene)
            picture = picture_of(seen.quad, full) if seen.face_up else None
            return [*told, Turned(timing.time, self._teller.lying(card), self._teller.arm(culprit), picture)]
        if card.reported:
            told.append(Moved(timing.time, self._teller.lying(card), self._teller.arm(culprit), was))
        return told + self.reread(card, seen, full)

    def _arrivals(self, came: list[Found], full: Shot) -> list[Gesture]:
        now = Glimpse(self._scene.now, full)
        landings = in_landing_order([Landing(seen, self._when_landed(seen, came), now) for seen in came])
        landings = in_landing_order(self._with_those_beneath(landings))
        told: list[Gesture] = []
        for landing, culprit in zip(landings, self._culprits(landings), strict=True):
            seen, timing = landing.seen, landing.when
            told += self._teller.pauses_before(culprit, seen.quad, timing.time) if culprit else []
            card = self._teller.lying(self._layout.add(seen, self._scene.table))
            self._looker.learn(seen, self._scene)
            laid = Laid(timing.time, card, self._teller.arm(culprit), timing.slack)
            if seen.face_up:
                replay = tuple(
                    map(picture_of_pile, self.pile.replay(landing, culprit.visit if culprit else None))
                )
                laid = replace(laid, picture=picture_of(seen.quad, landing.glimpse.shot), replay=replay)
                self.pile.watch(seen.quad, self._scene)
            told.append(laid)
        return told

    def _when_landed(self, seen: Found, together: list[Found]) -> When:
        """Timed by the part that no other new card shares, if there is enough of it."""
        face = mask_of([seen.quad.grown(0.03)], self._scene.table)
        own = face & ~mask_of([other.quad.grown(0.03) for other in together if other is not seen], face)
        enough = (own & self._scene.now.changed).sum() > 0.08 * face.sum()
        return when(self._scene, own if enough else face, self._scene.now)

    def _culprits(self, landings: list[Landing]) -> list[Blame | None]:
        """From the top card down, since the top one's path is the clearest."""
        culprits: list[Blame | None] = []
        for landing in reversed(landings):
            quad, time = landing.seen.quad, landing.when.time
            busy = [culprit.visit for culprit in culprits if culprit]
            trace = partial(came_from, self._scene.history, quad, time + landing.when.slack)
            culprits.append(blame(self._visits.recent, quad, landing.when, came_from=trace, busy=busy))
        return culprits[::-1]

    def _with_those_beneath(self, landings: list[Landing]) -> list[Landing]:
        """Another arm that came to the pile may have had its card covered: look at how the pile was then."""
        if not landings or not landings[-1].seen.face_up:
            return landings
        top, (culprit,) = landings[-1], self._culprits(landings[-1:])
        for visit in self._visits.recent:
            near = [
                time for time, away in approaches(visit, top.seen.quad, top.when) if away < _OVER_THE_PILE
            ]
            if near and not (culprit and culprit.visit is visit):
                glimpses = self.pile.between(min(near), min(max(near) + _LINGERS_S, top.when.time))
                landings = with_covered_card(
                    self._scene, self._looker.sight, self._layout, glimpses, landings
                )
        return landings


def _is_better(new: Reading, old: Reading) -> bool:
    return not old.sure and (new.sure or (new.card != old.card and new.confidence > old.confidence))


def _heaps(cards: list[Placed]) -> list[list[Placed]]:
    """Faces that lie near each other go together, as a trick does. Each back goes by itself."""
    heaps: list[list[Placed]] = []
    for card in cards:
        near = [
            h for h in heaps if card.face_up and any(c.face_up and c.quad.away_from(card.quad) < 2 for c in h)
        ]
        heaps = [heap for heap in heaps if heap not in near]
        heaps.append([*(other for heap in near for other in heap), card])
    return [sorted(heap, key=cards.index, reverse=True) for heap in heaps]
