"""The three proofs of a false strike."""

from abc import ABC

from companion.cards import Suit
from companion.rules.counts import Counts
from companion.rules.kazhuta.hands import Claim, Hands
from companion.rules.kazhuta.trick import Play
from companion.rules.round import Proof, Round
from companion.rules.rulings import RoundResult
from companion.rules.words import counted, listed


def suit_name(suit: Suit) -> str:
    return suit.name.lower()


class StrikeJudge(Round, ABC):
    """The part of a round of Kazhuta that tests claims. A proof that does not stand drops its claim."""

    hands: Hands
    counts: Counts
    out: list[int]
    counts_clashed = False

    def lose(self, seat: int, why: str) -> None:
        summary = f"{self.names[seat]} is the Kazhuta{why}."
        out = tuple(other for other in self.out if other != seat)
        self.result = RoundResult(True, losers=(seat,), out=out, points={seat: 1}, summary=summary)

    def punish(self, kind: str, seat: int) -> None:
        if kind == "false-strike":
            self.lose(seat, ", for a false strike")

    def test_strike(self, suit: Suit, claim: Claim) -> None:
        """The first proof: the striker is known to hold the suit."""
        seat = claim.strike.seat
        holding = self.hands.holding(seat, suit)
        if not holding:
            self.hands.claim(suit, claim)
            return
        card, held = holding[0]
        how = "picked up" if len(held.came_by) > 1 else "showed"
        reason = f"{self._struck(claim)}, but {how} {card.label} earlier and still holds it"
        proof = Proof(
            cites=(*held.came_by, *claim.events),
            rests_on=self.hands.played_since(seat, held.came_by[0]),
            unsure=(*claim.unsure, *held.unsure),
            secret=True,
        )
        if not self._accuse(seat, reason, f"struck, but holds a {suit.symbol}", proof):
            for card, held in holding:
                if held.unsure or self.verdict("false-strike", seat) == "dismiss":
                    del self.hands.known[card]

    def test_new_card(self, play: Play) -> None:
        """The second proof: a never-seen card of a denied suit has left the hand."""
        card, seat = play.reading.card, play.seat
        if not (card and card.suit and (claim := self.hands.claims.get((seat, card.suit)))):
            return
        reason = f"{self._struck(claim)}, but had {card.label} all along"
        proof = Proof(
            cites=claim.events,
            rests_on=self.hands.picked_up[seat],
            unsure=(*claim.unsure, *self.hands.picked_up_unsure[seat], *self.unless(play.certain)),
        )
        if not self._accuse(seat, reason, f"struck on {card.suit.symbol} but had {card.label}", proof):
            del self.hands.claims[seat, card.suit]

    def test_counts(self) -> None:
        """The third proof: someone's never-seen cards cannot all be of suits that they have not denied."""
        hands = self.hands
        if not hands.counts_untested:
            return
        hands.counts_untested = False
        for seat, denied in hands.denials().items():
            if hands.never_seen[seat] > hands.room_outside(denied) and not self.result.finished:
                self._accuse_by_count(seat, denied)
        if not (self.result.finished or self.counts_clashed or hands.claims_can_all_hold()):
            self.counts_clashed = True
            self.doubt("impossible-counts", "The strikes so far cannot all be true, but none is disproved")

    def _accuse_by_count(self, seat: int, denied: list[Suit]) -> None:
        hands = self.hands
        claims = [hands.claims[seat, suit] for suit in denied]
        reason = (
            f"{listed([self._struck(claims[0]), *map(_strike_words, claims[1:])])}, "
            f"but holds {counted(hands.never_seen[seat], 'card')} that nobody has seen, and the other "
            f"suits have only {hands.room_outside(denied)} left after {hands.history[-1].reading.label}"
        )
        cards = self.counts.of(seat)
        proof = Proof(
            cites=[event for claim in claims for event in claim.events],
            rests_on=[play.at for play in hands.history],
            unsure=hands.slips,
            guessed=not self.counts.sure,
            counted=None if cards is None else (seat, cards),
        )
        symbols = " or ".join(suit.symbol for suit in denied)
        if not self._accuse(seat, reason, f"struck, but must hold a {symbols}", proof):
            for suit in denied:
                del hands.claims[seat, suit]

    def _accuse(self, seat: int, reason: str, short: str, proof: Proof) -> bool:
        stands = self.foul("false-strike", seat, reason, f"{self.names[seat]} {short}", proof)
        if stands:
            self.punish("false-strike", seat)
        return stands

    def _struck(self, claim: Claim) -> str:
        return f"{self.names[claim.strike.seat]} {_strike_words(claim)}"


def _strike_words(claim: Claim) -> str:
    lead = claim.lead.reading.card
    assert lead and lead.suit
    return f"struck with {claim.strike.reading.label} when {suit_name(lead.suit)} were led"
