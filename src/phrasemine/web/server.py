"""`serve`."""

import contextlib
import os
import re
import secrets
import signal
import socket
import sys
import threading
import webbrowser
from pathlib import Path

import uvicorn

from phrasemine.api.serving import CALLER
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.web.app import app_for
from phrasemine.web.guard import is_loopback
from phrasemine.web.parent import when_ended


def _token_for(host: str) -> str | None:
    token = os.environ.get("PHRASEMINE_TOKEN")
    if token and not re.fullmatch(r"[\w-]{16,}", token, re.ASCII):
        raise PhrasemineError("PHRASEMINE_TOKEN needs 16 or more letters, digits, - or _.")
    return token or (None if is_loopback(host) else secrets.token_urlsafe(24))


def serve(path: Path | None, host: str, port: int, *, browser: bool) -> None:
    token = _token_for(host)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise PhrasemineError(
            f"Nothing can listen at {host}, port {port}: {error}. Try another `port=`."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    shown = {"0.0.0.0": "localhost", "::": "localhost"}.get(
        host, f"[{host}]" if ":" in host else host
    )
    address = f"http://{shown}:{listener.getsockname()[1]}/" + (f"?token={token}" if token else "")
    print(f"The explorer is at {address}\nStop it with Ctrl+C.", file=sys.stderr, flush=True)
    if browser and not token and sys.stderr.isatty():  # other users can read a command's arguments
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    settings = uvicorn.Config(
        app_for(path, token),
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=2,
    )
    server = uvicorn.Server(settings)
    if caller := os.environ.get(CALLER):
        when_ended(int(caller), lambda: setattr(server, "should_exit", True))
    with listener, contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            # A closed terminal, too, must end with cleaning up.
            for number in {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:
                stack.callback(signal.signal, number, signal.signal(number, server.handle_exit))
        server.run([listener])
