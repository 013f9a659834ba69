import hashlib
import os
import tempfile
from pathlib import Path

import hypothesis
import pytest

# Kernels check no bounds in use, so the tests compile them with checks. Numba's cache misses a
# change to a helper in another file, so each state of the kernels' sources gets its own.
SOURCES = (path.read_bytes() for path in sorted(Path(__file__).parents[1].glob("src/**/*.py")))
STATE = hashlib.sha256(b"".join(source for source in SOURCES if b"@" in source)).hexdigest()[:16]
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["NUMBA_CACHE_DIR"] = str(Path(tempfile.gettempdir(), f"phrasemine-tests-{STATE}"))

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture
def run(capsys):
    """Runs the command, and gives its exit code, output and messages."""
    from phrasemine.cli.main import main

    def command(*arguments):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        return (code, *capsys.readouterr())

    return command
