"""Keep a long evening's memory flat."""

import ctypes
import platform

_M_ARENA_MAX = -8  # from glibc's malloc.h


def share_one_heap() -> None:
    """Call it before starting threads.

    glibc gives each thread its own heap, and each grows to the most frames that its thread has ever held.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
