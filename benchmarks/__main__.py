"""`python -m benchmarks [NAME...]` reruns every benchmark, or those named, each in a process of its own."""

import subprocess
import sys
from pathlib import Path


def main() -> None:
    modules = sorted(Path(__file__).parent.glob("[!_]*.py"))
    known = [module.stem for module in modules if "\ndef main(" in module.read_text(encoding="utf-8")]
    if unknown := set(sys.argv[1:]) - set(known):
        sys.exit(f"there is no benchmark {', '.join(sorted(unknown))}: choose from {', '.join(known)}")
    failed = []
    for name in sys.argv[1:] or known:
        print(f"\n== {name} ==", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False).returncode:
            failed.append(name)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
