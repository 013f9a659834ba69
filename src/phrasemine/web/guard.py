"""Who may ask, and what a page may then do."""

import hmac
import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE = "phrasemine"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def refusal(status: int, sentence: str) -> Response:
    return JSONResponse({"error": sentence}, status)


def _host_name(header: str) -> str:
    try:
        return "" if "@" in header else urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


@dataclass(frozen=True)
class Guard:
    """With no token, only a loopback name will do as the Host, which stops DNS rebinding."""

    app: ASGIApp
    token: str | None

    def _is_token(self, given: str) -> bool:
        return hmac.compare_digest(given.encode(errors="replace"), (self.token or "").encode())

    def _instead(self, request: Request) -> Response | None:
        headers = request.headers
        host = request.headers.get("host", "")
        if self.token is None and not is_loopback(_host_name(host)):
            return refusal(403, "This server answers only at localhost.")
        is_foreign = headers.get("origin", f"//{host}").partition("//")[2] != host
        is_embedded = (
            headers.get("sec-fetch-site") in ("cross-site", "same-site")
            and request.scope["path"] != "/"
        )
        if is_foreign or is_embedded:
            return refusal(403, "Another site may not use this server.")
        if self.token is None:
            return None
        if request.scope["path"] == "/" and self._is_token(request.query_params.get("token", "")):
            rest = request.url.remove_query_params("token").query
            response = RedirectResponse(f"./?{rest}" if rest else "./", 303)
            response.set_cookie(_COOKIE, self.token, httponly=True, samesite="lax")
            return response
        if self._is_token(
            headers.get("authorization", "").removeprefix("Bearer ")
        ) or self._is_token(request.cookies.get(_COOKIE, "")):
            return None
        return refusal(401, "Open the address that the server printed, with its token.")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        instead = self._instead(Request(scope)) if scope["type"] == "http" else None
        await (instead or self.app)(scope, receive, with_headers)
