"""Write format-1.zip. Run it with the source of commit e6158da on the path, never a later one."""

import json
import shutil
import tempfile
from pathlib import Path

import phrasemine as pm

SAID = ["the kettle leaks", "the lid broke", "boils fast", "looks lovely", "<user id=5 stuck=yes>"]
ROWS = [
    {
        "id": f"r{number}",
        "title": f"Kettle {number % 3}",
        "text": f"{SAID[number % 5]}, and {SAID[number % 2 * 2]}.\n\nCafé number {number}.",
        "mood": ["cross", "glad"][number % 2],
        "price": f"{number},5",
        "day": f"{13 + number % 15}/02/2024",
        "tags": ["a", "b"][: number % 3],
        "keywords": [SAID[number % 2 * 2]],
    }
    for number in range(24)
]
LAYOUTS = ("phrases", "frequency", "prefix", "text")


def answers(index):
    raw = index.top("mood:cross", raw=True, k=50)
    tables = [index.export(), raw, index.context("kettle"), index.fields()]
    return [json.loads(table.write_json()) for table in tables]


def predictions(folder):
    texts = ["the kettle leaks badly", "it boils fast"]
    labels = pm.predict(texts=texts, model=folder / "classes.model")["label"]
    keywords = pm.keywords(texts=texts, model=folder / "keywords.model", k=1)["phrase"]
    return [labels.to_list(), keywords.to_list()]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder, expected = Path(name), {}
        for layout in LAYOUTS:
            index = pm.build(ROWS, folder / layout, layout=layout, text=["title", "text"])
            index.sentiment(save="leaning")
            expected[layout] = answers(index)
        index = pm.build(ROWS, folder / "paragraphs", split="paragraph", text="text")
        expected["paragraphs"] = answers(index)
        index.classify(label="mood", apply="*", save_model=folder / "classes.model")
        pm.train(ROWS, folder / "keywords.model", method="logistic")
        expected["predictions"] = predictions(folder)
        (folder / "expected.json").write_text(json.dumps(expected))
        shutil.make_archive(str(Path(__file__).with_name("format-1")), "zip", folder)
