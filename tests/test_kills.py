import subprocess
import sys
from pathlib import Path

# In a process of its own, since forking is unsafe beside other tests' threads.
PROGRAM = "from benchmarks.kills import measure; t = measure(5); print(t.shown > 0, t.lost, t.not_resumed)"


def test_a_killed_box_resumes_with_every_event_that_it_showed():
    said = subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=Path(__file__).parents[1], text=True)
    assert said.split() == ["True", "0", "0"]
