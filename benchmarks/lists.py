"""Judge the default `top` on a set of slices.

python benchmarks/lists.py DATA TOOLS

DATA holds the corpora as .jsonl.zst, and TOOLS judge_phrases.py with its slices.json.
"""

import json
import logging
import subprocess
import sys
import tempfile
from pathlib import Path

import phrasemine as pm

if __name__ == "__main__":
    logging.disable(logging.WARNING)
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    data, tools = map(Path, sys.argv[1:])
    for name, queries in json.loads((tools / "slices.json").read_text()).items():
        index = pm.build(corpus := data / f"{name}.jsonl.zst", text="text")
        with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as lists:
            for query in queries:
                row = {"query": query, "phrases": index.top(query)["phrase"].to_list()}
                print(json.dumps(row), file=lists, flush=True)
            judge = [sys.executable, tools / "judge_phrases.py", corpus, lists.name]
            print(name, subprocess.check_output(judge, text=True).splitlines()[-1])
