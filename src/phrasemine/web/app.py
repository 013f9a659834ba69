"""The routes."""

import contextlib
import json
import mimetypes
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

import phrasemine
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.web import limits
from phrasemine.web.calls import CALLS, Call
from phrasemine.web.guard import Guard, refusal
from phrasemine.web.lanes import Lanes
from phrasemine.web.parameters import call_of, described
from phrasemine.web.upload import Upload, too_large

_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
_STATIC_TYPES[".svg"] = "image/svg+xml"
_POSTED = {"keywords": "text/plain", "evaluate": "application/json"}


async def _from_body(name: str, request: Request) -> dict[str, Any]:
    body = bytearray()
    async for chunk in request.stream():
        if len(body := body + chunk) > limits.BODY_BYTES:
            raise PhrasemineError(f"The body is over the limit of {limits.BODY_BYTES:,} bytes.")
    if name == "keywords":
        return {"text": body.decode(errors="replace")}
    with contextlib.suppress(ValueError, RecursionError):
        judged = json.loads(body)
        if isinstance(judged, dict) and all(isinstance(ids, list) for ids in judged.values()):
            if len(judged) > limits.JUDGED_QUERIES or any(
                len(query) > limits.CHARACTERS for query in judged
            ):
                raise PhrasemineError(
                    f"The limit is {limits.JUDGED_QUERIES:,} queries, of {limits.CHARACTERS:,} "
                    "characters."
                )
            return {"judgements": judged}
    raise PhrasemineError("The body must be a JSON object, with a list of ids for each query.")


def _add_calls(app: FastAPI, index_path: Callable[[], Path | None]) -> None:
    def endpoint(name: str) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            async def is_wanted() -> bool:
                return not await request.is_disconnected()

            posted = await _from_body(name, request) if request.method == "POST" else {}
            call = call_of(name, request.query_params.multi_items(), posted)
            if name == "overview":  # a page has opened, and its other views will follow
                app.state.lanes.slow.wake()
            status, body, is_cut = await app.state.lanes.answer(index_path(), call, is_wanted)
            headers = {"x-rows-cut": "true"} if is_cut else {}
            if call.form != "csv" or status != 200:
                return Response(body, status, headers, "application/json")
            headers["content-disposition"] = f'attachment; filename="{name}.csv"'
            return Response("\ufeff" + body, 200, headers, "text/csv")  # so that Excel reads UTF-8

        return respond

    for name, function in CALLS.items():
        summary = (function.__doc__ or "").partition("\n")[0]
        for method in ["GET"] * (name != "evaluate") + ["POST"] * (name in _POSTED):
            extra: dict[str, Any] = {
                "parameters": [
                    one for one in described(name) if method == "GET" or one["name"] != "text"
                ]
            }
            if method == "POST":
                extra["requestBody"] = {"required": True, "content": {_POSTED[name]: {}}}
            app.add_api_route(
                f"/api/{name}",
                endpoint(name),
                methods=[method],
                summary=summary,
                operation_id=f"{method.lower()}_{name}",
                openapi_extra=extra,
            )


def _add_upload(app: FastAPI, upload: Upload) -> None:
    @app.put("/api/upload", summary="Take a file, and give its columns.")
    async def take(name: str, request: Request) -> Any:
        if int(request.headers.get("content-length", 0)) > limits.UPLOAD_BYTES:
            return refusal(413, too_large())
        return await upload.receive(name, request.stream())

    @app.post("/api/build", summary="Start to index the file.")
    async def start(
        text: Annotated[list[str] | None, Query()] = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        paragraphs: bool = False,
    ) -> Any:
        upload.start(text or [], date_order, paragraphs=paragraphs)
        return upload.status


def app_for(path: Path | None, token: str | None = None) -> Guard:
    """With no index, it takes a file and indexes that."""
    scratch = tempfile.TemporaryDirectory(prefix="phrasemine-", ignore_cleanup_errors=True)
    upload = Upload(Path(scratch.name))
    upload.index = path

    @contextlib.asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        lanes = app.state.lanes = Lanes(path)
        with scratch, contextlib.closing(lanes.quick), contextlib.closing(lanes.slow):
            await lanes.quick.answer(path, Call("info", [], {}, "json"), None)
            yield

    app = FastAPI(
        title="phrasemine",
        version=phrasemine.__version__,
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.add_exception_handler(
        HTTPException,
        lambda request, error: refusal(
            error.status_code,
            "There is no such call. /api/openapi.json lists them, with their methods.",
        ),
    )
    app.add_exception_handler(PhrasemineError, lambda request, error: refusal(400, str(error)))
    app.add_exception_handler(
        ClientDisconnect, lambda request, error: refusal(499, "The client has gone.")
    )
    app.add_exception_handler(
        RequestValidationError,
        lambda request, error: refusal(
            400, f"The parameter {error.errors()[0]['loc'][-1]} is missing or wrong."
        ),
    )
    app.add_exception_handler(
        500,
        lambda request, error: refusal(500, "That failed. The server's terminal has the details."),
    )
    _add_calls(app, lambda: upload.index)
    if path is None:
        _add_upload(app, upload)

    @app.get("/api/status", summary="Tell whether there is an index, and how far its build is.")
    async def status() -> Any:
        return upload.status | {"ready": upload.index is not None, "temporary": path is None}

    for suffix, kind in _STATIC_TYPES.items():  # Windows' registry may say otherwise
        mimetypes.add_type(kind, suffix)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return Guard(app, token)
