"""The sprites of one setting, each drawn when it is first needed."""

from functools import cache
from random import Random

from companion.cards import Card
from companion.sim.art import props
from companion.sim.art.arms import arm_sprite
from companion.sim.art.decks import DECKS
from companion.sim.art.faces import back, face
from companion.sim.art.sprite import Sprite, card_sprite, shadow_of
from companion.sim.art.surfaces import SURFACES
from companion.sim.setting import Setting

GRIPS = 4  # hand shapes, from relaxed to pinched
CARD_OVERSAMPLING = 1.25  # keeps print sharp when it is turned, without aliasing


class Wardrobe:
    def __init__(self, setting: Setting, scale: float) -> None:
        random = Random(f"wardrobe {setting.staging.seed}")
        deck, surface = random.choice(list(DECKS)), random.choice(list(SURFACES))
        self.surface = setting.staging.surface or surface
        chosen = setting.staging.deck or deck
        self._deck = DECKS[chosen] if isinstance(chosen, str) else chosen
        self._people = setting.people
        self._scale = scale * CARD_OVERSAMPLING
        self.card = cache(self._card)
        self.prop = cache(self._prop)
        self.shadow = cache(shadow_of)
        self._arm = cache(lambda seat, grip: arm_sprite(self._people[seat], grip / (GRIPS - 1)))

    def arm(self, seat: int, curl: float) -> Sprite:
        return self._arm(seat, round(curl * (GRIPS - 1)))

    def _card(self, card: Card | None, stack: bool) -> Sprite:
        """A card's face, or with no card, the deck's back."""
        return card_sprite(face(self._deck, card) if card else back(self._deck), self._scale, stack)

    def _prop(self, kind: str, seat: int) -> Sprite:
        if kind == "head":
            return props.head(self._people[seat])
        return {"cup": props.cup, "cup side": props.cup_side, "phone": props.phone}[kind]()
