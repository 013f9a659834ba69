"""Set up an environment in .venv, then run the demo, the tests or every check.

    python3 scripts/run.py demo|test|check

Any Python 3 may start this. The environment gets the version in .python-version, which uv
finds on the machine or downloads.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PINNED = (ROOT / ".python-version").read_text().strip()
JOBS = {
    "demo": ("demo", [["phrasemine", "demo"]]),
    "test": ("test", [["pytest"]]),
    "check": (
        "dev",
        [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
    ),
}


def program(name, environment=ENVIRONMENT):
    return Path(environment, "Scripts" if os.name == "nt" else "bin", name)


def run(*command):
    if code := subprocess.call(command, cwd=ROOT):
        sys.exit(code)


def is_fit(python):
    """Whether an interpreter runs, has pip, and is of the pinned version."""
    probe = f"import pip, sys; sys.exit(not sys.version.startswith('{PINNED}.'))"
    try:
        return subprocess.call([python, "-c", probe], stderr=subprocess.DEVNULL) == 0
    except OSError:
        return False


def make_environment():
    print(f"Making .venv with Python {PINNED} ...", file=sys.stderr)
    shutil.rmtree(ENVIRONMENT, ignore_errors=True)
    for python in (sys.executable, f"python{PINNED}"):
        if is_fit(python):
            run(python, "-m", "venv", ENVIRONMENT)
            return
    with tempfile.TemporaryDirectory() as tools:
        venv.create(tools, with_pip=True)
        run(program("python", tools), "-m", "pip", "install", "--quiet", "uv")
        pinned_python = [program("uv", tools), "run", "--no-project", "--python", PINNED, "python"]
        run(*pinned_python, "-m", "venv", ENVIRONMENT)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in JOBS:
        sys.exit(__doc__)
    extra, commands = JOBS[sys.argv[1]]
    if not is_fit(program("python")):
        make_environment()
    print("Installing into .venv ...", file=sys.stderr)
    run(program("python"), "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]")
    for name, *arguments in commands:
        run(program(name), *arguments, *sys.argv[2:])
