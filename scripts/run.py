"""Set up an environment in .venv, then run the demo, the tests or every check.

    python3 scripts/run.py demo|test|check

It needs only Python 3.11 or later.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
JOBS = {
    "demo": ("demo", [["phrasemine", "demo"]]),
    "test": ("test", [["pytest"]]),
    "check": (
        "dev",
        [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
    ),
}


def run(program, *arguments):
    if code := subprocess.call([PROGRAMS / program, *arguments], cwd=ROOT):
        sys.exit(code)


if __name__ == "__main__":
    if sys.version_info < (3, 11) or len(sys.argv) < 2 or sys.argv[1] not in JOBS:
        sys.exit(__doc__)
    extra, commands = JOBS[sys.argv[1]]
    if not any(PROGRAMS.glob("pip*")):
        venv.create(ROOT / ".venv", with_pip=True)
    print("Installing into .venv ...", file=sys.stderr)
    run("python", "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]")
    for command in commands:
        run(*command, *sys.argv[2:])
