"""A real server and a real browser, for the tests and the benchmark."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import urllib.error
import urllib.request

from playwright.sync_api import sync_playwright

PROGRAM = os.environ.get("CHROMIUM") or shutil.which("chromium")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@contextlib.contextmanager
def served(*arguments, **environment):
    """The server's address, once it answers, and its process."""
    command = [sys.executable, "-m", "phrasemine", "serve", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            address = re.search(r"http://[^/]+/", process.stderr.readline())[0]
            with contextlib.suppress(urllib.error.HTTPError):
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                    address, timeout=200
                ).close()
            yield address, process
        finally:
            process.terminate()
            print(process.communicate()[1], file=sys.stderr)


@contextlib.contextmanager
def chromium():
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=PROGRAM, args=QUIET) as browser,
    ):
        yield browser
