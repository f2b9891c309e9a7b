"""`companion referee`: rule on game records."""

import click

from companion.cli.batch import for_each_file, json_option
from companion.cli.report import Report, read_record_file, show_report


@click.command()
@click.argument("records", metavar="RECORD...", nargs=-1, required=True)
@json_option
def referee(records: tuple[str, ...], as_json: bool) -> None:
    """Rule on game records: fouls with their proof, doubts, results and scores."""
    for_each_file(
        records,
        lambda file: Report.of(read_record_file(file), file),
        as_json=as_json,
        to_json=Report.to_json,
        show=show_report,
    )
