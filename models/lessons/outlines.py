"""What the outliner and the checker are taught."""

from random import uniform

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from companion.vision.finding import card_frames_in
from companion.vision.inputs import OUTLINER_CARD_PX, card_crop, card_frame, corners_of, corrected, log_levels
from models import targets
from models.lessons.common import Example, map_losses, run, run_on_crops
from models.networks import Checker, Outliner
from models.synth import camera, layouts
from models.synth.draw import log_uniform
from models.synth.scene import Scene

_NEAR, _FAR = 0.22, 0.28  # mean distance between corners, as a share of the card's length
_MISTAKES_PER_SCENE = 4


class OutlineLesson(nn.Module):
    """The checker learns from the outliner's latest proposals, right and wrong."""

    SCENES = 16
    WINDOW_PX = 176

    def __init__(self) -> None:
        super().__init__()
        self.outliner, self.checker = Outliner(), Checker()

    @staticmethod
    def scenes(stock: layouts.Stock, uses: float) -> layouts.Pool[Scene]:
        return layouts.Pool(lambda: layouts.wide_scene(stock), size=3000, uses=uses)

    def forward(self, scenes: list[Scene]) -> dict[str, Tensor]:
        windows = []
        for scene in scenes:
            scale = OUTLINER_CARD_PX * log_uniform(0.74, 1.36) / layouts.WIDE_CARD_PX
            windows.append(
                targets.window(camera.photograph(scene, scale=scale, detail_px=18), self.WINDOW_PX)
            )
        maps = run(self.outliner, np.stack([log_levels(window.picture) for window in windows])).float()
        losses = map_losses(maps, np.stack([targets.outliner_maps(window) for window in windows]))
        examples = []
        for window, found in zip(windows, maps.detach().numpy(), strict=True):
            proposals = card_frames_in(found, threshold=0.08, limit=14)
            examples += _examples(window, [corners_of(frame) for frame, _ in proposals])
        (card, face_up, correction), truth = run_on_crops(self.checker, examples)
        real = truth[:, 0] == 1
        return losses | {
            "card": 1.5 * functional.binary_cross_entropy_with_logits(card[:, 0], truth[:, 0]),
            "side": 3 * functional.binary_cross_entropy_with_logits(face_up[real, 0], truth[real, 1]),
            "correction": 8 * functional.smooth_l1_loss(correction[real], truth[real, 2:], beta=0.02),
        }


def _examples(scene: Scene, proposals: list[np.ndarray]) -> list[Example]:
    """The answers are card, face up and correction."""
    wanted, allowed = targets.cards_to_outline(scene)
    lengths = np.linalg.norm(scene.corners[:, 3] - scene.corners[:, 0], axis=1)
    right, wrong = [], []
    for number in np.flatnonzero(wanted):
        jitter = np.random.normal(0, (0.08, 0.05, 0.08, 0.07, 0.13, 0.1)) * uniform(0.1, 1.2)
        right.append((corrected(card_frame(scene.corners[number]), jitter), scene.corners[number], number))
    for corners in proposals:
        turns = np.stack([np.roll(scene.corners, turn, axis=1) for turn in (0, 2)])
        distances = np.linalg.norm(turns - corners, axis=-1).mean(axis=-1) / lengths + ~allowed
        if distances.min(initial=1) > _FAR:
            wrong.append(card_frame(corners))
            continue
        turn, number = np.unravel_index(distances.argmin(), distances.shape)
        if distances.min() < _NEAR and wanted[number]:
            right.append((card_frame(corners), turns[turn, number], number))
    examples: list[Example] = [
        (card_crop(scene.picture, frame), [0] * 8) for frame in wrong[:_MISTAKES_PER_SCENE]
    ]
    for frame, corners, number in right:
        correction = (card_frame(corners) - frame) @ np.linalg.inv(frame[:2])
        examples.append(
            (card_crop(scene.picture, frame), [1, int(scene.face_up[number]), *correction.ravel()])
        )
    return examples
