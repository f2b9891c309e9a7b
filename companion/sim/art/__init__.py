"""Everything that the simulated camera sees, drawn from code: cards, tables, arms and clutter."""

__all__: list[str] = []
