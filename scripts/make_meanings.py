"""Make the shipped table of meanings, by teaching it to imitate all-MiniLM-L6-v2 (Apache 2.0).

python scripts/make_meanings.py DATA_FOLDER [OUTPUT]

Each row starts as the model's vector for its word, weighed by smoothed inverse frequency (Arora
et al. 2017). The rows are then moved until each sentence's sum points as the model's vector does.
"""

import random
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from sentence_transformers import SentenceTransformer

from phrasemine.lang.languages import general_shares
from phrasemine.runtime.kernels import Array
from phrasemine.store import models
from phrasemine.text.terms import terms_of_text
from phrasemine.vectors.meaning import count_matrix, pieces_of, unit_rows

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
# The most sentences from each set. Only training and development splits are read.
SOURCES = {
    "20ng": 45_000,
    "imdb": 30_000,
    "reuters21578": 18_000,
    "kp_kpcrowd": 9_000,
    "kp_inspec": 5_000,
    "kp_semeval2010": 4_000,
    "kp_citeulike180": 4_000,
    "ner_wnut17": 5_000,
    "ner_crossner": 3_000,
    "pos_ewt": 3_000,
    "tweets_umsab": 2_000,
}
TRAINING_SPLITS = ["train", "dev", "unsup", "trial", "validation"]
UNSPLIT_FOR_TRAINING = "kp_citeulike180"
LEAST_WORDS, MOST_WORDS = 3, 28
WHOLE_WORDS = 16_000  # beyond the model's own, so that "smelly" is not "smell" and "y"
DIMENSIONS, LEVELS = 256, 31  # levels on each side of 0: six bits compress to under 10 MB
SMOOTHING = 1e-3
EPOCHS, BATCH, RATE, PULL = 14, 2048, 3e-3, 0.15


def sentences_in(folder: Path, name: str) -> list[str]:
    table = pl.read_ndjson(folder / f"{name}.jsonl.zst", infer_schema_length=None)
    if name != UNSPLIT_FOR_TRAINING:
        table = table.filter(pl.col("split").is_in(TRAINING_SPLITS))
    if "language" in table.columns:
        table = table.filter(language="en")
    texts = table["text"].sample(min(len(table), 15_000), seed=0).to_list()
    found = set()
    for text in texts:
        for part in re.split(r"(?<=[.!?])\s+|\n\s*\n|<br />", text):
            words = part.replace(">", " ").split()
            is_prose = sum(map(str.isalpha, words)) > 0.6 * len(words)
            if is_prose and LEAST_WORDS <= len(words) <= MOST_WORDS:
                found.add(" ".join(words))
    return random.Random(0).sample(sorted(found), min(len(found), SOURCES[name]))


def pieces_for(teacher: Any) -> list[str]:
    """The model's own pieces, and the commonest English words that it would cut up."""
    own = {piece for piece in teacher.tokenizer.get_vocab() if not re.fullmatch(r"\[.+\]", piece)}
    shares = general_shares("en")
    words = [word for word in shares if re.fullmatch(r"[a-z]+('[a-z]+)?", word) and word not in own]
    words.sort(key=lambda word: (-shares[word], word))
    return sorted(own) + words[:WHOLE_WORDS]


def encoded(teacher: Any, texts: list[str]) -> Array:
    with torch.autocast("cpu", torch.bfloat16):
        vectors = teacher.encode(texts, batch_size=128, convert_to_tensor=True)
    return unit_rows(vectors.float().numpy())


def starting_weights(pieces: list[str], counts: Any) -> Array:
    """Low for what is common, in the sentences or in the language at large."""
    shares = general_shares("en")
    general = np.array([shares.get(piece, 0) for piece in pieces])
    seen = counts.sum(axis=0) / counts.sum()
    weights = SMOOTHING / (SMOOTHING + (general + seen) / 2)
    is_fragment = np.array([piece.startswith("##") for piece in pieces])
    return np.where(is_fragment, weights / 2, weights).astype(np.float32)


def fitted(start: Array, counts: Any, targets: Array) -> Array:
    """Raise each sentence's cosine, with a pull to the start that holds rare words in place."""
    anchor = torch.from_numpy(start)
    table = torch.nn.Parameter(anchor.clone())
    optimizer = torch.optim.Adam([table], RATE, fused=True)
    n_batches = len(targets) // BATCH
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.05, EPOCHS * n_batches)
    dice = np.random.default_rng(0)
    for _ in range(EPOCHS):
        for batch in np.array_split(dice.permutation(len(targets)), n_batches):
            rows = counts[batch]
            pieces = torch.from_numpy(rows.indices).long()
            starts = torch.from_numpy(rows.indptr[:-1]).long()
            uses = torch.from_numpy(rows.data)
            sums = torch.nn.functional.embedding_bag(
                pieces, table, starts, mode="sum", per_sample_weights=uses
            )
            cosine = torch.cosine_similarity(sums, torch.from_numpy(targets[batch])).mean()
            optimizer.zero_grad()
            (1 - cosine).backward()
            assert table.grad is not None
            table.grad.add_(table.data - anchor, alpha=PULL / len(start))
            optimizer.step()
            schedule.step()
        print(f"cosine {cosine.item():.3f}", flush=True)
    return table.detach().numpy()


def table_from(pieces: list[str], alone: Array, sentences: list[str], targets: Array) -> Array:
    """`alone` and `targets` are the model's vectors for the pieces and for the sentences."""
    rows = {piece: row for row, piece in enumerate(pieces)}
    lists = [
        [row for term in terms_of_text(sentence) for row in pieces_of(term, rows)]
        for sentence in sentences
    ]
    counts = count_matrix(lists, len(pieces))
    counts.sum_duplicates()
    alone = alone - alone.mean(axis=0)  # what says only that a text is one word
    targets = targets - targets.mean(axis=0)
    both = np.concatenate([alone, targets])
    axes = np.linalg.eigh(both.T @ both).eigenvectors[:, ::-1][:, :DIMENSIONS]
    start = unit_rows(alone @ axes) * starting_weights(pieces, counts)[:, None]
    return fitted(start, counts, targets @ axes)


def save(path: Path, pieces: list[str], table: Array) -> None:
    scales = np.abs(table).max(axis=1) / LEVELS
    levels = np.round(table / scales[:, None]).astype(np.int8)
    about = {"source": f"{TEACHER} (Reimers and Gurevych; Apache 2.0)", "texts": list(SOURCES)}
    arrays = {"pieces": models.packed(pieces), "levels": levels, "scales": scales}
    models.save(path, models.Stored("meanings", about, arrays))


def main() -> None:
    folder = Path(sys.argv[1])
    output = Path(sys.argv[2]) if len(sys.argv) > 2 else models.SHIPPED / "meanings.npz"
    teacher = SentenceTransformer(TEACHER, device="cpu")
    pieces = pieces_for(teacher)
    sentences = [sentence for name in SOURCES for sentence in sentences_in(folder, name)]
    print(f"{len(pieces):,} pieces, {len(sentences):,} sentences", flush=True)
    alone = encoded(teacher, [piece.removeprefix("##") for piece in pieces])
    targets = encoded(teacher, sentences)
    save(output, pieces, table_from(pieces, alone, sentences, targets))


if __name__ == "__main__":
    main()
