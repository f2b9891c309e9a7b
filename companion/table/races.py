"""Cards that land on one pile before the hands leave: replay the pile, and follow each card in by name."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from companion.cards import Card
from companion.table.found import Found, same_pose
from companion.table.landings import Landing, in_landing_order
from companion.table.layout import Layout
from companion.table.pile import Glimpse, Pile
from companion.table.scene import Scene
from companion.table.shapes import Quad, alignment, box_of, count, cut, differs, mask_of, share
from companion.table.sight import Sight
from companion.table.stopwatch import AT_REST, LUNGE_S, Sighted, Stopwatch
from companion.table.timing import When

# Distances are in card lengths, and shares are of a card's area.
_APPROACH_S = 0.9
_READS_BEFORE = 12
_CLOSE_READS = 6  # of one picture after another, once a card has been seen on its way
_READS_AFTER = 4
_DIFFERENT = 0.04
_OVER_THE_PILE = 1.0
_ON_ITS_WAY = 0.22
_FAR_OUT = 0.5
_WITHIN_A_LUNGE = 1.5
_SLIVER = 0.02


class Replay:
    def __init__(
        self, scene: Scene, sight: Sight, layout: Layout, pile: Pile, gone: Collection[Card | None] = ()
    ) -> None:
        self._scene, self._sight, self._pile = scene, sight, pile
        self._stopwatch = Stopwatch(scene, pile)
        self._heap = mask_of([card.quad for card in layout.cards if card.face_up], scene.table)
        self._old = {*gone, *(card.name for card in layout.cards)}
        self._paths: dict[Card | None, list[Sighted]] = defaultdict(list)  # latest first

    def race(self, landings: Sequence[Landing]) -> list[Landing]:
        """From the new cards as they show now, all those that landed, in order."""
        top = landings[-1]
        self._read_back(top.seen.quad, self._stopwatch.timed(top.seen, top.glimpse, top.when, []))
        names = {landing.seen.name for landing in landings}
        shown = in_landing_order([self._followed(landing, landings) for landing in landings])
        covered = [self._covered(path, shown) for name, path in self._paths.items() if name not in names]
        found = [landing for landing in covered if landing]
        if len([one for one in (*found, *shown) if self._was_surely_read(one)]) > 1:
            found = [one for one in found if self._was_surely_read(one)]  # the race has its two cards
        if len(found) + len(shown) > 2:  # three at once is rarer than a second name for a blurred card
            found = [replace(one, seen=_unproved(one.seen)) for one in found]
        unread = [one for one in shown[:-1] if found and not one.seen.name]
        return in_landing_order([one for one in (*found, *shown) if one not in unread])

    def swept(self, heap: Quad, gone: When) -> list[Landing]:
        """The card, if any, that lay still on the heap for a moment and did not go back the way it came."""
        for glimpse in reversed(self._pile.between(gone.since - LUNGE_S, gone.time, _READS_BEFORE)):
            for seen in self._new_cards(glimpse):
                self._paths[seen.name].append(Sighted(glimpse, seen))
        for path in self._paths.values():
            for n, (later, step) in enumerate(pairwise(path)):
                rest = step.seen.quad
                if rest.away_from(later.seen.quad) < AT_REST / 2 and rest.away_from(heap) < _WITHIN_A_LUNGE:
                    way, onwards = _way(path[n:], rest), _way(path[:n], rest)
                    if way and not (onwards and alignment(way, onwards) > 0.7):
                        rough = When(gone.since, step.glimpse.time, 0.0)
                        timing = self._stopwatch.timed(step.seen, step.glimpse, rough, path[n:])
                        return [Landing(_unproved(step.seen), timing, step.glimpse, rest, way)]
        return []

    def _read_back(self, top: Quad, timing: When) -> None:
        glimpses = self._different(top, timing.time + timing.slack)
        position = close_reads = 0
        for _ in range(_READS_BEFORE):
            if position >= len(glimpses):
                return
            for seen in self._new_cards(glimpses[position]):
                self._paths[seen.name].append(Sighted(glimpses[position], seen))
            reaches = [abs(_way(path, top) or 0) / top.length for path in self._paths.values()]
            if len(reaches) > 1 and min(reaches) > _FAR_OUT:
                return
            close_reads += any(reaches)
            position += 1 if position < 2 or 0 < close_reads < _CLOSE_READS else 2

    def _different(self, top: Quad, until: float) -> list[Glimpse]:
        """Latest first, leaving out pictures in which the pile looks as it does in the next."""
        box = box_of(mask_of([top.grown(0.4)], self._scene.table))
        later, different = self._scene.now, []
        for glimpse in reversed(self._pile.between(until - _APPROACH_S, until - 1e-3)):
            pictures = cut(glimpse.moment.picture, box), cut(later.picture, box)
            if count(differs(*pictures, 2 * self._scene.threshold)) > _DIFFERENT * top.area:
                different.append(glimpse)
                later = glimpse.moment
        return different

    def _new_cards(self, glimpse: Glimpse) -> list[Found]:
        changed = glimpse.moment.changed
        cards = self._sight.cards([], self._sight.marks(glimpse.shot), changed, changed | self._heap)
        return [
            c for c in cards if c.name not in self._old and share(changed, mask_of([c.quad], changed)) > 0.15
        ]

    def _was_surely_read(self, landing: Landing) -> bool:
        sights = landing.seen, *(step.seen for step in self._paths.get(landing.seen.name, ()))
        return any(seen.marks and seen.marks[0].reading.sure for seen in sights)

    def _clearest(self, path: Sequence[Sighted]) -> Sighted:
        """It may have to be read again, so no other card's index should be in its picture."""

        def merit(step: Sighted) -> tuple[bool, bool, int, float]:
            others = [
                s.seen for p in self._paths.values() if p is not path for s in p if s.glimpse is step.glimpse
            ]
            alone = not any(step.seen.quad.holds(m.centre, 1.15) for other in others for m in other.marks)
            best = step.seen.marks[0].reading
            return best.sure, alone, min(2, len(step.seen.marks)), best.confidence

        return max(path, key=merit)

    def _followed(self, landing: Landing, together: Sequence[Landing]) -> Landing:
        """A card that still shows. One that is partly covered is pictured from before it was."""
        path, rest = self._paths.get(landing.seen.name, []), landing.seen.quad
        settled = [step for step in path if step.seen.quad.away_from(rest) < AT_REST]
        glimpse, seen = (
            settled[-1] if settled and len(landing.seen.marks) < 2 else (landing.glimpse, landing.seen)
        )
        landing = replace(
            landing, when=self._stopwatch.timed(seen, glimpse, landing.when, path), way=_way(path, rest)
        )
        others = [mark for other in together if other.seen is not landing.seen for mark in other.seen.marks]
        crowded = landing.seen is not together[-1].seen and any(
            rest.holds(mark.centre, 1.15) for mark in others
        )
        clearest = self._clearest(path) if path and (crowded or len(landing.seen.marks) < 2) else None
        if clearest and clearest.seen.marks[0].reading.sure:
            return replace(landing, glimpse=clearest.glimpse, pictured=clearest.seen.quad)
        return landing

    def _covered(self, path: list[Sighted], shown: Sequence[Landing]) -> Landing | None:
        """A card that came to the pile, was not seen to go away, and is not there to be seen now."""
        (glimpse, last), top = path[0], shown[-1]
        away = top.seen.quad.away_from(last.quad)
        if away > _WITHIN_A_LUNGE or self._is_a_misread(path, shown) or self._went_away(last, top):
            return None
        proved = last.quad.overlap(top.seen.quad) > 0.6 or self._shows_an_edge(shown)
        if away > _OVER_THE_PILE and not proved:
            return None
        if away < _ON_ITS_WAY * 1.5:
            rest, timing = last.quad, self._stopwatch.timed(last, glimpse, top.when, path)
        else:
            rest = last.quad.shifted(top.seen.quad.centre - last.quad.centre)
            timing = self._stopwatch.between(
                path, rest, min(top.when.time, glimpse.time + LUNGE_S), top.when.since
            )
        best = self._clearest(path)
        seen = replace(best.seen if proved else _unproved(best.seen), quad=rest)
        return Landing(seen, timing, best.glimpse, best.seen.quad, _way(path, rest), covered=True)

    def _is_a_misread(self, path: Sequence[Sighted], shown: Sequence[Landing]) -> bool:
        """Blur can give one card two names: the one that is seen less goes."""
        if not any(step.seen.marks[0].reading.sure for step in path) and len(path) < 3:
            return True
        if any(self._takes_turns(path, one) for one in shown):
            return True
        glimpse, seen = path[0]
        for other in (other for other in self._paths.values() if len(other) > len(path)):
            together = any(s.glimpse is glimpse and same_pose(s.seen.quad, seen.quad) for s in other)
            if together and not _were_apart(path, other):
                return True
        beside = any(step.glimpse is glimpse for one in shown for step in self._paths.get(one.seen.name, ()))
        return len(path) == 1 and not beside and any(same_pose(seen.quad, one.seen.quad) for one in shown)

    def _takes_turns(self, path: Sequence[Sighted], shown: Landing) -> bool:
        """Whether both names came the same way, and were never seen apart."""
        way = _way(path, shown.seen.quad)
        if not way or not shown.way or alignment(way, shown.way) < 0.9:
            return False
        theirs = self._paths[shown.seen.name]
        return not any(
            a.glimpse is b.glimpse and not same_pose(a.seen.quad, b.seen.quad) for a in path for b in theirs
        )

    def _went_away(self, last: Found, top: Landing) -> bool:
        after = self._pile.between(top.when.time, self._scene.now.time, _READS_AFTER + 2)[1:-1]
        return any(
            seen.name == last.name and top.seen.quad.away_from(seen.quad) > _FAR_OUT
            for glimpse in after
            for seen in self._new_cards(glimpse)
        )

    def _shows_an_edge(self, shown: Sequence[Landing]) -> bool:
        """Whether the pile has changed anywhere that the cards which show do not account for."""
        scene, top = self._scene, shown[-1].seen.quad
        known = mask_of(
            [landing.seen.quad.grown(0.04) for landing in shown if landing.seen.name], scene.table
        )
        return count(mask_of([top.grown(0.4)], known) & ~known & scene.now.changed) > _SLIVER * top.area


def _were_apart(path: Sequence[Sighted], other: Sequence[Sighted]) -> bool:
    """Whether both were surely read in one picture, too far apart to be one card."""
    return any(
        a.glimpse is b.glimpse and a.seen.quad.away_from(b.seen.quad) > _OVER_THE_PILE
        for a in path
        for b in other
        if a.seen.marks[0].reading.sure and b.seen.marks[0].reading.sure
    )


def _way(path: Sequence[Sighted], rest: Quad) -> complex | None:
    furthest = max((step.seen.quad.centre - rest.centre for step in path), key=abs, default=0j)
    return furthest if abs(furthest) > _ON_ITS_WAY * rest.length else None


def _unproved(seen: Found) -> Found:
    """However well it was read, it was not seen to be let go of, so no foul may rest on it."""
    return replace(seen, marks=tuple(replace(m, reading=replace(m.reading, sure=False)) for m in seen.marks))
