"""How the recogniser's weights are made. See README.md in this folder."""
