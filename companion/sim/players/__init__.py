"""Bots that deal real hidden hands and play them. They share no rule with the referee, so they test it."""

__all__: list[str] = []
