"""Time the peers that have no build for this Python, in an environment of their own.

    python3.13 -m venv peers && peers/bin/pip install gensim colibricore
    export PEERS_PYTHON=peers/bin/python

Each is given a text of words with spaces between them, and a sentence on each line.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def gensim(path):
    from gensim.models.phrases import Phrases

    sentences = [line.split() for line in path.read_text(encoding="utf-8").splitlines()]
    return lambda: Phrases(sentences)


def colibri(path):
    import colibricore

    encoded = str(path.with_suffix(".dat"))
    encoder = colibricore.ClassEncoder()
    encoder.build(str(path))
    encoder.encodefile(str(path), encoded)
    options = colibricore.PatternModelOptions(mintokens=2, maxlength=10, quiet=True)
    return lambda: colibricore.UnindexedPatternModel().train(encoded, options)


def peer_seconds(peer, lines):
    """Of the peer's counting alone, once it has read the text."""
    if "PEERS_PYTHON" not in os.environ:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lines.txt")
        path.write_text("\n".join(lines), encoding="utf-8")
        output = subprocess.check_output([os.environ["PEERS_PYTHON"], __file__, peer, path])
    return float(output.split()[-1])


if __name__ == "__main__":
    count = {"gensim": gensim, "colibri": colibri}[sys.argv[1]](Path(sys.argv[2]))
    began = time.perf_counter()
    count()
    print(time.perf_counter() - began)
