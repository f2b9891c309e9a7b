"""The page that phones at the table open: its server, and the files in `static`."""

__all__: list[str] = []
