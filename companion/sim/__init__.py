"""A simulated card table, for the demo, the tests and the benchmarks."""

__all__: list[str] = []
