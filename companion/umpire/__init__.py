"""The headless referee: the journal, questions, commands and the view."""

__all__: list[str] = []
