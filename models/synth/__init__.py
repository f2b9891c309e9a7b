"""Synthetic cards, tables and cameras."""
