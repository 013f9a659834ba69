"""The explorer: a keystroke to the drawn list, and 16 clients asking for `top` while `add` commits.

python benchmarks/explorer.py CORPUS.jsonl.zst [SECONDS]
"""

import asyncio
import itertools
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

import polars as pl
import psutil
from main_job import seconds

import phrasemine as pm

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browsing import chromium, served

CLIENTS, DEBOUNCE_MS = 16, 60
SLOW_CALLS = [
    ["cluster?clusters=8", "names", "keyphrases", "export?format=csv&k=20000"],
    ["browse?phrase=the", "context?phrase=the&sort=left", "top?query=the%20and%20bad&k=1000"],
]
# From the input event to the first frame after the heading names the query.
TIMING = """(word) => new Promise((resolve) => {
  const box = document.getElementById("query"), main = document.getElementById("main");
  const watcher = new MutationObserver(() => {
    if (main.querySelector("h1 q")?.textContent !== word) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
  });
  watcher.observe(main, { childList: true });
  box.focus();
  box.value = word;
  const began = performance.now();
  box.dispatchEvent(new Event("input"));
})"""


def words_of(index):
    """All those of 50 documents or more, up to a quarter of them, shuffled."""
    phrases = index.top("*", raw=True, score="frequency", k=10**7)
    words = phrases.filter(
        pl.col("phrase").str.contains("^[a-z]+$"), pl.col("docs").is_between(50, len(index) // 4)
    )["phrase"]
    return random.Random(0).sample(words.to_list(), len(words))


def keystrokes(address, words):
    with chromium() as browser:
        page = browser.new_page()
        page.goto(address)
        page.wait_for_selector("main table")
        taken = [page.evaluate(TIMING, word) - DEBOUNCE_MS for word in words[:100]]
    print(f"keystroke to list: median {statistics.median(taken):.0f} ms, beyond the debounce")


def beside_slow_requests(address, words):
    """One client asks for `top`, alone and then while three others ask for slow analyses."""

    def quick_times():
        times = sorted(seconds(fetch, f"top?query={word}") for word in words[:200])
        return f"median {times[100] * 1000:.0f} ms, worst {times[-1] * 1000:.0f} ms"

    def fetch(call):
        with urlopen(f"{address}api/{call}") as reply:
            reply.read()

    def keep_asking(calls):
        for call in itertools.takewhile(lambda _: not stop.is_set(), itertools.cycle(calls)):
            fetch(call)

    print(f"top alone: {quick_times()}")
    for calls in SLOW_CALLS:
        stop = threading.Event()
        with ThreadPoolExecutor(3) as clients:
            asking = [clients.submit(keep_asking, calls[at:] + calls[:at]) for at in range(3)]
            time.sleep(1)
            print(f"top beside {calls[0]} and others: {quick_times()}")
            stop.set()
            for client in asking:
                client.result()


async def load(address, server, words, duration, adding):
    place = urlsplit(address)
    queries = itertools.cycle(words)
    statuses = Counter()
    sizes = []
    end = time.perf_counter() + duration

    async def client():
        reader, writer = await asyncio.open_connection(place.hostname, place.port)
        while time.perf_counter() < end:
            writer.write(
                f"GET /api/top?query={next(queries)} HTTP/1.1\r\n"
                f"Host: {place.netloc}\r\n\r\n".encode()
            )
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(head.partition(b"content-length: ")[2].split()[0]))
            statuses[int(head.split()[1])] += 1
        writer.close()

    async def watch():
        for step in range(6):
            writing = step in (1, 3) and subprocess.Popen(adding, stderr=subprocess.DEVNULL)
            await asyncio.sleep(duration / 6 - 0.1)
            memory = [one.memory_info() for one in (server, *server.children(recursive=True))]
            sizes.append(round(sum(one.rss - one.shared for one in memory) / 1e6))
            assert not writing or await asyncio.to_thread(writing.wait) == 0

    await asyncio.gather(watch(), *(client() for _ in range(CLIENTS)))
    print(f"{statuses[200] / duration:.0f} answers a second; by status: {dict(statuses)}")
    print(f"anonymous memory, in MB, at each sixth of the time: {sizes}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        index = pm.build(sys.argv[1], f"{folder}/index", text="text")
        index.export(k=len(index) // 100).select("text").write_ndjson(f"{folder}/more.jsonl")
        adding = [sys.executable, "-m", "phrasemine", "add", index.path, f"{folder}/more.jsonl"]
        adding += ["--same-ids", "add"]
        with served(index.path) as (address, process):
            keystrokes(address, words := words_of(index))
            beside_slow_requests(address, words)
            asyncio.run(
                load(
                    address,
                    psutil.Process(process.pid),
                    words,
                    float((sys.argv[2:] or [60])[0]),
                    adding,
                )
            )
        print(f"documents afterwards: {len(pm.open(index.path)):,}")
