"""Pure functions from what is to be said to one-bit pictures."""
