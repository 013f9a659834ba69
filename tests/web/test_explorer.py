import asyncio
import contextlib
import itertools
import json
import os
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed

import browsing
import httpx
import oracle
import polars as pl
import psutil
import pytest
import uvicorn
from playwright.sync_api import expect

import phrasemine as pm
from phrasemine.web import calls, limits
from phrasemine.web.lanes import Lane, Lanes
from phrasemine.web.parameters import call_of
from phrasemine.web.server import _token_for, serve

ODD = "<script>window.ran = 1"


def records():
    rng, words = random.Random(0), oracle.made_up_words(60)
    for number in range(240):
        is_late = number % 3 == 0
        said = (
            ["delayed", "O'Hare", "R&D budget", "terrible wait"]
            if is_late
            else ["wonderful crew", "smooth landing"]
        )
        said += ["O'Hare airport"] * (number % 12 == 0) + [ODD, "<img src=x onerror=alert(1)>"]
        yield {
            "id": f"d{number}",
            "text": ", ".join(f"{rng.choice(words)}, {one}" for one in said),
            "airline": '<b>"Fly*"</b>' if is_late else "Plain Air",
            "date": f"{2015 + number // 40 + 6 * is_late * (number % 2)}-03-01",
        }


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return pm.build(records(), tmp_path_factory.mktemp("web") / "flights.pm")


@pytest.fixture(scope="module")
def address(index):
    with browsing.served(index.path) as (address, _):
        yield address


@pytest.fixture(scope="module")
def api(address):
    with httpx.Client(base_url=f"{address}api/", timeout=200, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    if not browsing.PROGRAM:
        pytest.skip("Install Chromium, or name it in CHROMIUM.")
    expect.set_options(timeout=90_000)  # kernels may have to be compiled
    with browsing.chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Fails on a script's error, a breach of the content policy, or a request to another host."""
    page, faults = browser.new_page(), []
    page.set_default_timeout(90_000)
    page.on("pageerror", faults.append)
    page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
    yield page
    assert (faults, page.evaluate("window.ran")) == ([], None)
    page.close()


def test_from_a_query_to_a_passage_and_back(page, address):
    page.goto(address)
    expect(page.locator("h1")).to_have_text("flights.pm")
    page.keyboard.press("/")
    page.keyboard.type("dela")
    expect(page.get_by_role("option").first).to_contain_text("delayed")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#size")).to_have_text("80 documents")
    page.locator("main").get_by_role("link", name="R&D budget").press("Enter")
    expect(page.locator(".passages mark").first).to_have_text("R&D budget")
    page.locator(".passages a").first.click()
    expect(page.locator("#cited")).to_contain_text("R&D")
    expect(page.locator(".text")).to_contain_text(ODD)
    expect(page.locator("aside")).to_contain_text("Similar documents")
    page.reload()
    expect(page.locator("#cited")).to_be_visible()
    page.go_back()
    page.get_by_role("link", name="Narrow to it").click()
    expect(page.locator("#query")).to_have_value('delayed "R&D budget"')
    with page.expect_download() as saved:
        page.locator("main").get_by_role("link", name="CSV").click()
    assert pl.read_csv(saved.value.path())["docs"].max() == 80


def test_facets_the_hierarchy_and_mistakes(page, address):
    page.goto(f"{address}?phrase=O'Hare")
    page.locator(".level").get_by_role("link", name="O'Hare airport").click()
    expect(page.locator(".passages mark").first).to_have_text("O'Hare airport")
    page.keyboard.press("Escape")
    page.locator("#facets").get_by_role("link", name='<b>"Fly*"</b>').click()
    expect(page.locator("#size")).to_have_text("80 documents")
    page.locator("#facets .columns button").first.click()
    expect(page.locator("#size")).to_have_text("7 documents")
    page.locator("#query").fill("<script>:x (")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("<script>:x (")


@pytest.mark.parametrize(
    ("view", "shown"),
    [
        ("documents", "wait"),
        ("compare", "More in"),
        ("trends", "Falling"),
        ("groups", "Plain Air"),
        ("names", "O'Hare"),
        ("sentiment", "Verdicts"),
        ("clusters&clusters=2", "2 clusters"),
        ("keywords&text=The+steam+wand+is+loud", "probability"),
    ],
)
def test_each_view_at_phone_width(page, address, view, shown):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{address}?view={view}")
    expect(page.locator("main")).to_contain_text(shown)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    boxes = [label.bounding_box() for label in page.locator(".point text").all()]
    assert bool(boxes) == (view == "compare")
    for one, other in itertools.combinations(boxes, 2):
        assert any(
            a[at] + a[size] <= b[at] + 1
            for a, b in ((one, other), (other, one))
            for at, size in (("x", "width"), ("y", "height"))
        )


def test_a_side_named_by_a_number_keeps_its_own_size(page):
    texts = ["war of attrition"] * 30 + ["1914 summer picnic"] * 20
    index = pm.build(texts=texts)
    with browsing.served(index.path) as (address, _):
        page.goto(f"{address}?view=compare&q=war&b=1914")
        expect(page.locator("section h2 small")).to_have_text(["30 documents", "20 documents"])


def test_a_dropped_file_becomes_an_index(page, tmp_path):
    pl.DataFrame(records()).write_csv(tmp_path / "my flights.csv", separator=";")
    with browsing.served() as (address, _):
        page.goto(address)
        page.locator("[type=file]").set_input_files(
            {"name": "a.exe", "mimeType": "a/b", "buffer": b"x"}
        )
        expect(page.get_by_role("alert")).to_contain_text("a.exe is not of a kind")
        page.locator("[type=file]").set_input_files(tmp_path / "my flights.csv")
        expect(page.locator(":checked[type=checkbox]")).to_have_value("text")
        page.get_by_role("button", name="Build the index").click()
        expect(page.locator("#size")).to_have_text("240 documents")
        page.get_by_role("link", name="Open another file").click()
        expect(page.locator("[type=file]")).to_be_visible()


def test_the_api_gives_what_python_does(api, index):
    assert (
        api.get("top", params={"query": "delayed", "raw": "true", "k": 7}).json()
        == index.top("delayed", raw=True, k=7).to_dicts()
    )
    assert api.get("count?query=delayed").json() == 80
    assert [row["docs"] for row in api.get("count?query=delayed&query=crew").json()] == [80, 160]
    assert (
        api.get("count?query=delayed&by=date").json()
        == index.count("delayed", by="date").to_dicts()
    )
    assert api.post("evaluate", json={"delayed": ["d0"]}).json()[0]["relevant"] == 1
    paths = api.get("openapi.json").json()["paths"]
    offered = {
        one["name"]
        for path in paths.values()
        for call in path.values()
        for one in call.get("parameters", ())
    }
    assert {"query", "against", "k"} <= offered and not offered & {
        "save",
        "save_model",
        "export",
        "labels",
        "model",
    }
    assert not {"/api/add", "/api/remove", "/api/upload"} & paths.keys()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("top?query=crew&k=1001", "limit of 1,000"),
        (f"top?query={'a' * 2001}", "limit of 2,000"),
        (f"top?query={'NOT (a ' * 60}{')' * 60}", "50 levels"),
        ("top?query=crew&k=x", "takes a number"),
        ("compare?a=crew", "b is needed"),
        ("browse?export=x.csv", "no parameter"),
        ("keyphrases?background=..", "rest or general"),
    ],
    ids=range(7),
)
def test_limits_and_mistakes(api, call, message):
    response = api.get(call)
    assert response.status_code == 400 and message in response.json()["error"]


def test_a_prefix_and_a_table_are_held_to_their_limits(monkeypatch):
    index = pm.build(texts=["aa ab ac"])
    monkeypatch.setattr(limits, "PREFIX_TERMS", 2)
    monkeypatch.setattr(limits, "ROWS", 1)
    assert (
        "stands for 3 words"
        in calls.answer(index.path, call_of("count", [("query", "a*")], {})).body
    )
    reply = calls.answer(index.path, call_of("count", [("query", "aa"), ("query", "ab")], {}))
    assert (len(json.loads(reply.body)), reply.is_cut) == (1, True)
    assert call_of("context", [("phrase", "aa"), ("page", "1")], {}).named["k"] == 2


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "example.org"},
        {"host": "localhost.example.org"},
        {"origin": "http://example.org"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_other_sites_are_refused(api, headers):
    assert api.get("info", headers=headers).status_code == 403
    assert "default-src 'none'" in api.get("info").headers["content-security-policy"]


def test_a_token_and_a_commit(tmp_path):
    assert _token_for("127.0.0.1") is None and len(_token_for("0.0.0.0")) >= 24
    index = pm.build(texts=["one"], path=tmp_path)
    token = "a-token-of-some-length"
    with (
        browsing.served(tmp_path, PHRASEMINE_TOKEN=token) as (address, _),
        httpx.Client(base_url=address, trust_env=False, timeout=99) as client,
    ):
        assert [client.get(path).status_code for path in ("", "api/info", "?token=wrong")] == [
            401
        ] * 3
        assert client.get("api/count", headers={"authorization": f"Bearer {token}"}).json() == 1
        assert client.get(f"?token={token}&q=a").headers["location"] == "./?q=a"
        index.add(texts=["two"])
        assert client.get("api/count").json() == 2


def test_slow_analyses_hold_up_no_quick_one(index):
    with (
        browsing.served(index.path) as (address, server),
        httpx.Client(base_url=f"{address}api/", trust_env=False, timeout=99) as api,
    ):
        quick = set(psutil.Process(server.pid).children())
        assert api.get("check").status_code == 200
        slow = set(psutil.Process(server.pid).children()) - quick
        for worker in slow:
            worker.suspend()
        with ThreadPoolExecutor(9) as clients:
            asked = [clients.submit(api.get, "check") for _ in range(9)]
            assert next(as_completed(asked)).result().status_code == 429
            assert api.get("count").json() == 240
            assert sum(one.done() for one in asked) == 1
            for worker in slow:
                worker.resume()
        assert api.post("keywords", content=b"a" * (limits.BODY_BYTES + 1)).status_code == 400
        server.send_signal(signal.SIGHUP)
        assert not [
            one for one in psutil.wait_procs(slow, 20)[1] if one.status() != psutil.STATUS_ZOMBIE
        ]


def test_a_document_with_an_infinite_field_is_json():
    index = pm.build([{"id": "a", "text": "red fox", "size": float("inf")}], text="text")
    reply = calls.answer(index.path, call_of("document", [("id", "a")], {}))
    assert json.loads(reply.body)["fields"] == {"id": "a", "size": None}


def test_a_call_outlives_the_pool_that_another_call_ended(index):
    async def answered():
        lane = Lane(None, is_slow=False)
        with contextlib.closing(lane):
            asked = asyncio.create_task(lane.answer(index.path, call_of("count", [], {}), None))
            await asyncio.sleep(0)
            ended, lane._pool = lane._pool, lane._started()
            ended.shutdown(wait=False, kill_workers=True)
            return await asked

    with ThreadPoolExecutor(1) as thread:  # the browser's driver has a loop in this one
        assert thread.submit(asyncio.run, answered()).result() == calls.Reply(200, "240")


def test_serving_gives_the_signals_back(index, monkeypatch):
    monkeypatch.setattr(uvicorn.Server, "run", lambda *given: None)
    before = signal.getsignal(signal.SIGTERM)
    serve(index.path, "127.0.0.1", 0, browser=False)
    assert signal.getsignal(signal.SIGTERM) == before


def test_a_server_started_from_python_answers_and_ends_with_its_caller(index):
    program = f"import phrasemine as pm; pm.open({str(index.path)!r}).serve(port=0)"
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as caller:
        address = next(line for line in caller.stderr if b"http" in line).split()[-1].decode()
        assert httpx.get(f"{address}api/count", timeout=60).json() == 240
        [server] = psutil.Process(caller.pid).children()
        caller.kill()
        caller.stderr.read()  # it ends when every process that could write to it has
    assert not server.is_running() or server.status() == psutil.STATUS_ZOMBIE


def test_only_listed_options_are_offered():
    for name, option in [("classify", "save_model"), ("cluster", "save"), ("browse", "export")]:
        with pytest.raises(pm.PhrasemineError, match=f"parameter '{option}'"):
            call_of(name, [(option, "x")], {})


def test_a_quick_call_that_would_take_long_moves_to_the_slow_lane(index):
    call = call_of("top", [("score", "frequency"), ("k", "1000")], {})
    assert not call.is_slow
    assert calls.answer(index.path, call, False) == calls.TOO_SLOW

    async def answered():
        lanes = Lanes(None)
        with contextlib.closing(lanes.quick), contextlib.closing(lanes.slow):
            reply = await lanes.answer(index.path, call, None)
            priorities = [lane._pool.submit(os.nice, 0).result() for lane in vars(lanes).values()]
            return reply.status, priorities[0] < priorities[1]

    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, answered()).result() == (200, True)
