"""Options that several commands share."""

import click

dealer_option = click.option(
    "--dealer", metavar="pN", help="Who deals first: a seat, a name, or ? if unknown."
)
deck_option = click.option("--deck", metavar="NAME", help="Read with a deck that `companion teach` stored.")
house_rules_option = click.option(
    "--option", "options", multiple=True, metavar="NAME[=VALUE]", help="A house rule; may be repeated."
)
host_option = click.option(
    "--host",
    metavar="ADDRESS",
    help="Where the page listens: by default every network on a Pi, else loopback.",
)
port_option = click.option("--port", type=click.IntRange(0, 65535), help="The phone page's port.")
