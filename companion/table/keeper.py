"""Keep the layout true to the table, one settled patch at a time, and say what changed."""

from dataclasses import replace
from functools import partial

from companion.frames import Reading
from companion.gestures import Gesture, Laid, Moved, Removed, Reread, Turned
from companion.table.blame import Blame, are_two_arms, blame, was_near
from companion.table.changes import Explanation
from companion.table.evidence import picture_of, picture_of_pile
from companion.table.found import Found
from companion.table.landings import Landing, in_landing_order
from companion.table.layout import Layout, Placed
from companion.table.looking import Looker
from companion.table.pile import Glimpse, Pile
from companion.table.races import Replay
from companion.table.scene import Scene
from companion.table.shapes import Quad, mask_of
from companion.table.shots import Shot
from companion.table.telling import Teller
from companion.table.timing import When, came_from, when
from companion.table.visits import Visits

_RACE_S = 1.2
_REPLAY_S = 0.15
_REPLAY_SHOTS = 6


class Keeper:
    def __init__(self, scene: Scene, looker: Looker, layout: Layout, visits: Visits, teller: Teller) -> None:
        self._scene, self._looker, self._layout = scene, looker, layout
        self._visits, self._teller = visits, teller
        self.pile = Pile()
        self._last_face: tuple[Landing, Blame | None] | None = None

    def record(self, explanation: Explanation, full: Shot) -> list[Gesture]:
        """Call this before the scene adopts the patch, while it still shows how things were."""
        changes = explanation.grip.done
        told = self._removals([change.card for change in changes if change.card and not change.seen])
        for change in changes:
            if change.card and change.seen:
                told += self._move(change.card, change.seen, full)
        if not explanation.grip.held:
            for card, quad in explanation.dragged.items():
                card.quad, card.marks = quad, ()
            for seen in explanation.buried:
                self._layout.add(seen, self._scene.table, buried=True)
        held = [change.card for change in explanation.grip.held]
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
        landings = in_landing_order(
            [Landing(seen, self._when_landed(seen, came), now, seen.quad) for seen in came]
        )
        if landings and self._is_a_race(landings[-1]):
            landings = Replay(self._scene, self._looker.sight, self._layout, self.pile, landings).landings
        told: list[Gesture] = []
        for landing, culprit in zip(landings, self._culprits(landings), strict=True):
            seen, timing = landing.seen, landing.when
            told += self._teller.pauses_before(culprit, seen.quad, timing.time) if culprit else []
            card = self._teller.lying(self._layout.add(seen, self._scene.table))
            self._looker.learn(seen, self._scene)
            laid = Laid(timing.time, card, self._teller.arm(culprit), timing.slack)
            if seen.face_up:
                picture = picture_of(landing.pictured, landing.glimpse.shot)
                laid = replace(laid, picture=picture, replay=self._replay(landing, culprit))
                self.pile.watch(seen.quad, self._scene)
            told.append(laid)
        return told

    def _is_a_race(self, top: Landing) -> bool:
        """Whether two arms were at the pile together, other than one that had just had its card seen."""
        spent = self._last_face[1].visit if self._last_face and self._last_face[1] else None
        entries = [
            visit.entry
            for visit in self._visits.recent
            if visit is not spent and was_near(visit, top.seen.quad, top.when)
        ]
        return top.seen.face_up and any(are_two_arms(entries[0], entry, top.seen.quad) for entry in entries)

    def _replay(self, landing: Landing, culprit: Blame | None) -> tuple[bytes, ...]:
        """Pictures of this landing and the one before, if another arm made that one just now."""
        last, self._last_face = self._last_face, (landing, culprit)
        if not last or not landing.seen.quad.overlap(last[0].seen.quad):
            return ()
        start, end = last[0].when.time, landing.when.time
        if end - start > _RACE_S or (culprit and last[1] and culprit.visit is last[1].visit):
            return ()
        glimpses = self.pile.between(start - _REPLAY_S / 2, end + _REPLAY_S, _REPLAY_SHOTS)
        return tuple(picture_of_pile(glimpse.shot) for glimpse in glimpses)

    def _when_landed(self, seen: Found, together: list[Found]) -> When:
        """Timed by the part that no other new card shares, if there is enough of it."""
        face = mask_of([seen.quad.grown(0.03)], self._scene.table)
        own = face & ~mask_of([other.quad.grown(0.03) for other in together if other is not seen], face)
        enough = (own & self._scene.now.changed).sum() > 0.08 * face.sum()
        return when(self._scene, own if enough else face, self._scene.now)

    def _culprits(self, landings: list[Landing]) -> list[Blame | None]:
        """First the cards that were followed in, then from the top down, whose path is the clearest."""
        culprits: dict[Landing, Blame | None] = {}
        for landing in sorted(landings, key=lambda landing: landing.way is not None)[::-1]:
            quad, timing = landing.seen.quad, landing.when
            busy = [culprit.visit.entry for culprit in culprits.values() if culprit]
            trace = partial(came_from, self._scene.history, quad, timing.time + timing.slack)
            culprits[landing] = blame(
                self._visits.recent, quad, timing, way=landing.way, trace=trace, busy=busy
            )
        return [culprits[landing] for landing in landings]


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
