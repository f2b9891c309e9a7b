"""`python -m models`: fetch the material, train, export and evaluate."""

import shutil
import tempfile
from pathlib import Path

import click

from companion.vision.networks import WEIGHTS
from models.evaluate import evaluate

# Lesson, minutes and peak learning rate. Each stage resumes from the one before.
STAGES = (
    ("indices", 9, 5e-3),
    ("outlines", 22, 4e-3),
    ("indices", 36, 4e-3),
    ("indices", 30, 2.5e-3),
    ("outlines", 13, 3e-3),
)


@click.group(invoke_without_command=True)
@click.option("--share", default=1.0, help="Train for this multiple of the usual time.")
@click.pass_context
def models(context: click.Context, share: float) -> None:
    """With no command: rebuild the shipped weights from nothing, then measure them."""
    if context.invoked_subcommand:
        return
    from models.train import train  # only training needs PyTorch

    with tempfile.TemporaryDirectory() as folder:
        for seed, (lesson, minutes, rate) in enumerate(STAGES):
            train(lesson, Path(folder), minutes=minutes * share, rate=rate, seed=seed)
        for file in Path(folder).iterdir():
            shutil.copyfile(file, WEIGHTS / file.name)
    evaluate()


@models.command()
@click.argument("lesson", type=click.Choice(["indices", "outlines"]))
@click.option("--minutes", default=30.0, show_default=True)
@click.option("--rate", default=2e-3, show_default=True, help="The peak learning rate.")
@click.option("--seed", default=100, show_default=True)
def resume(lesson: str, minutes: float, rate: float, seed: int) -> None:
    """Train the shipped weights further. They are replaced only if they get better."""
    from models.train import train

    train(lesson, WEIGHTS, minutes=minutes, rate=rate, seed=seed)


models.command()(evaluate)

if __name__ == "__main__":
    models()
