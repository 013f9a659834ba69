"""The explorer, started from Python as the command `phrasemine serve`."""

import os
import subprocess
import sys
from pathlib import Path

from phrasemine.runtime.errors import PhrasemineError

_INTERRUPTED = 130
CALLER = "PHRASEMINE_CALLER"  # names the process that the server is to end with_INTERRUPTED = 130


def serve_by_command(path: Path, host: str, port: int, *, no_browser: bool) -> None:
    command = [sys.executable, "-P", "-m", "phrasemine", "serve", str(path)]
    command += [f"--host={host}", f"--port={port}"]
    if no_browser:
        command.append("--no-browser")
    inherited = {CALLER: str(os.getpid()), "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, env=os.environ | inherited) as server:
        try:
            status = server.wait()
        finally:
            server.terminate()
    if status not in (0, _INTERRUPTED):
        raise PhrasemineError("The explorer has failed. Its message on standard error says why.")
