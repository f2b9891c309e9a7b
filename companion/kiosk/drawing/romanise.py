"""A name in Latin letters, for when its own script cannot be drawn properly."""

import re
import unicodedata

from anyascii import anyascii

_INDIC = re.compile("[\u0900-\u0d7f][\u0900-\u0d7f\u200c\u200d]*")
_DROPS_LAST_VOWEL = ("DEVANAGARI", "BENGALI", "GURMUKHI", "GUJARATI")


def romanise(text: str) -> str:
    spelt = anyascii(_INDIC.sub(lambda word: _sound_out(word[0]), text))
    only_marks = all(unicodedata.category(character) in ("Mn", "Cf") for character in text)
    return spelt if spelt.strip() or only_marks else "?"


def _sound_out(word: str) -> str:
    """An Indic consonant carries an `a` unless a sign replaces it, which anyascii alone leaves out."""
    spelt, carried = "", ""
    for character in word:
        name, sound = unicodedata.name(character, ""), anyascii(character)
        if "NUKTA" in name:
            continue
        if "VOWEL SIGN" not in name and "VIRAMA" not in name:
            spelt += carried
        spelt += sound
        consonant = "LETTER" in name and "CHILLU" not in name and sound[-1:] not in "aeiou"
        carried = "a" if consonant else ""
    silent = unicodedata.name(word[0], "").startswith(_DROPS_LAST_VOWEL) and len(word) > 1
    return (spelt if silent else spelt + carried).capitalize()
