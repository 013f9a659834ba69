"""An index of format 1, as format 2. Nothing else knows format 1.

Its packs serve as they are, so opening it writes nothing, and works in a read-only folder. The
next write commits format 2.
"""

from pathlib import Path
from typing import Any

from phrasemine.runtime.locations import is_url


def from_format_1(manifest: dict[str, Any], path: Path) -> dict[str, Any]:
    """`path` is the manifest's."""
    return manifest | {
        "version": 2,
        "settings": manifest["settings"] | {"decimal": None},
        "tokenizer": "1",
        "field_sources": [],
        "reordered": True,  # it may have been
        "unknown_sources_before": None if is_url(path) else path.stat().st_mtime,
    }
