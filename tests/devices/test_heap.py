import platform
import subprocess
import sys

import pytest

PROGRAM = """
import ctypes, sys, threading
from companion.devices.heap import share_one_heap

if sys.argv[1] == "shared":
    share_one_heap()
thread = threading.Thread(target=bytearray, args=(10_000,))
thread.start()
thread.join()
ctypes.CDLL(None).malloc_stats()
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc has a heap for each thread")
@pytest.mark.parametrize(("how", "heaps"), [("apart", 2), ("shared", 1)])
def test_threads_share_one_heap(how, heaps):
    done = subprocess.run([sys.executable, "-c", PROGRAM, how], capture_output=True, text=True, env={})
    assert done.stderr.count("Arena ") == heaps
