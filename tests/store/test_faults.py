"""Whatever fails, the old index or the new one opens whole, and the next run clears up."""

import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import phrasemine as pm

WRITES = {
    "build": lambda path: pm.build(texts=["old", "kept", "new"], path=path, force=True),
    "add": lambda path: pm.open(path).add(texts=["new"]),
    "remove": lambda path: pm.open(path).remove("old"),
}
AFTER = {"build": "old kept new", "add": "old kept new", "remove": "kept"}


def texts_if_whole(path):
    index = pm.open(path)
    index.check()
    return " ".join(index.export()["text"])


def assert_next_run_clears_up(path):
    index = pm.open(path)
    index.add(texts=["later"])
    assert len(list(path.iterdir())) == index.check()["files"] + 1  # and the lock


@pytest.mark.parametrize("write", WRITES)
def test_each_write_sync_and_rename_fails_in_turn(tmp_path, write):
    pm.build(texts=["old", "kept"], path=tmp_path / "first")
    outcomes, real_open = set(), Path.open
    for failing in itertools.count():
        path = shutil.copytree(tmp_path / "first", tmp_path / str(failing))
        calls = itertools.count()

        def faulty(real, failing=failing, calls=calls):
            def call(*arguments, **options):
                mode = options.get("mode", [*arguments, "r"][1])
                if (real is not real_open or "w" in mode) and next(calls) == failing:
                    if real is real_open:  # a full disk leaves a file cut short
                        real(*arguments, **options).close()
                    raise OSError(errno.ENOSPC, "No space left on device")
                return real(*arguments, **options)

            return call

        with pytest.MonkeyPatch.context() as patch:
            for owner, name in ((Path, "open"), (os, "fsync"), (Path, "replace")):
                patch.setattr(owner, name, faulty(getattr(owner, name)))
            try:
                WRITES[write](path)
                break
            except OSError:
                pass
        outcomes.add(texts_if_whole(path))
        assert_next_run_clears_up(path)
    assert failing > 15
    assert outcomes == {"old kept", AFTER[write]}
    assert texts_if_whole(path) == AFTER[write]


KILLED = """
import os, signal, sys
import phrasemine as pm

def progress(stage, done):
    if stage == sys.argv[2]:
        os.kill(os.getpid(), signal.SIGKILL)

replace = os.replace
os.replace = lambda *paths: (progress("before", 0), replace(*paths), progress("after", 0))
pm.open(sys.argv[1]).add(texts=["new"], progress=progress)
"""


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
@pytest.mark.parametrize("stage", ["Counting", "Listing phrases", "before", "after"])
def test_a_killed_writer(tmp_path, stage):
    pm.build(texts=["old"], path=tmp_path).add(texts=["kept"])
    assert subprocess.call([sys.executable, "-c", KILLED, tmp_path, stage]) == -signal.SIGKILL
    assert texts_if_whole(tmp_path) == "old kept" + " new" * (stage == "after")
    assert_next_run_clears_up(tmp_path)


def test_check_names_any_file_with_any_byte_changed(tmp_path, run):
    pm.build(texts=["a b c"], path=tmp_path)
    for path in [tmp_path / "manifest.json", *tmp_path.glob("*.pack")]:
        content = path.read_bytes()
        for at in (0, len(content) // 3, len(content) // 2, len(content) - 1):
            path.write_bytes(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])
            code, _, message = run("check", tmp_path)
            assert code == 2
            assert path.name in message
        path.write_bytes(content)
    assert run("check", tmp_path)[0] == 0
