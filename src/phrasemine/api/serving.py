"""The explorer, started from Python as the command `phrasemine serve`."""

import os
import subprocess
import sys
from pathlib import Path

from phrasemine.runtime.errors import PhrasemineError

CALLER = "PHRASEMINE_CALLER"  # names the process that the server is to end with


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
    if status == 2:
        raise PhrasemineError("The explorer could not start. The line above says why.")
