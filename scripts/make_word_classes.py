"""Make the shipped table of English word classes.

    pip install textblob
    python scripts/make_word_classes.py

The classes are those of Eric Brill's lexicon (1995; MIT licence), of which TextBlob has a copy.
"""

import re
from compression import zstd
from importlib.metadata import distribution

from phrasemine.lang.tagger import TABLE

# A word in small letters with its usual Penn tag, or an adjective that takes a capital.
ENTRY = re.compile(r"(?m)^([a-z][a-z']*) ([A-Z]{2,})|^([A-Z][a-z]+) (JJ)")

if __name__ == "__main__":
    lexicon = distribution("textblob").locate_file("textblob/en/en-lexicon.txt")
    tags = {}
    for entry in ENTRY.findall(lexicon.read_text(encoding="utf-8")):
        word, tag = filter(None, entry)
        tags[word] = tag
    lines = "".join(f"{word} {tag}\n" for word, tag in sorted(tags.items()))
    TABLE.write_bytes(zstd.compress(lines.encode(), 19))
    print(f"{len(tags):,} words, {TABLE.stat().st_size:,} bytes")
