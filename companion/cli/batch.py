"""Run a command over several files, so that one bad file does not stop the others."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

import click

from companion.cli import BAD_INPUT, complain
from companion.errors import CompanionError

Result = TypeVar("Result")

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def for_each_file(
    files: Iterable[str],
    work: Callable[[str], Result],
    *,
    as_json: bool,
    to_json: Callable[[Result], Mapping[str, object]],
    show: Callable[[str, Result], None],
) -> None:
    """Errors that `work` raises must name the file themselves."""
    failed = False
    for file in files:
        try:
            result = work(file)
        except CompanionError as error:
            failed = True
            complain(str(error))
            if as_json:
                click.echo(json.dumps({"file": file, "error": str(error)}))
        else:
            if as_json:
                click.echo(json.dumps({"file": file, **to_json(result)}))
            else:
                show(file, result)
    if failed:
        raise click.exceptions.Exit(BAD_INPUT)
