"""Ranks passages by meaning, with a small local model. Needs the `semantic` extra."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from mem.base.digests import digest
from mem.base.errors import MemError
from mem.recall.index import SHIFT, Filters, Ranked, SearchIndex

try:
    import numpy as np
    import onnxruntime
    from tokenizers import Tokenizer
except ImportError as error:
    raise MemError(
        "missing-extra",
        f"searching by meaning needs the `semantic` extra ({error.name} is not installed)",
        'in a clone of mem, run `pip install ".[semantic]"`',
    ) from None

Progress = Callable[[Sequence[Any], str], Iterable[Any]]

_UNRELATED = 0.1  # a cosine below this is chance
_EXAMPLES = 2  # how much nearness to the examples counts, beside nearness to the query
_BATCH = 16
_MAX_TOKENS = 256
_WEIGHTS, _TOKENIZER = "onnx/model.onnx", "tokenizer.json"
# What a model may ask for, and the tokenizer's name for it.
_INPUTS = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}


class Model:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        onnxruntime.disable_telemetry_events()
        self.identity = f"{weights} {weights.stat().st_size}"
        providers = ["CPUExecutionProvider"]
        self._session = onnxruntime.InferenceSession(str(weights), providers=providers)
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._tokenizer.enable_padding()

    def embed(self, texts: list[str]) -> Any:
        """One vector of length 1 for each text: the mean of its tokens' vectors."""
        encodings = self._tokenizer.encode_batch(texts)
        inputs = {
            each.name: np.array([getattr(e, _INPUTS[each.name]) for e in encodings], dtype=np.int64)
            for each in self._session.get_inputs()
        }
        tokens = self._session.run(None, inputs)[0]
        vectors = (tokens * inputs["attention_mask"][..., None]).sum(axis=1)
        return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


@cache
def load_model(name: str, root: Path) -> Model:
    folder = root / Path(name).expanduser()
    try:
        if not folder.is_dir():
            return Model(_download(name, _WEIGHTS), _download(name, _TOKENIZER))
        weights = _WEIGHTS if (folder / _WEIGHTS).exists() else "model.onnx"
        return Model(folder / weights, folder / _TOKENIZER)
    except Exception as error:  # three libraries, each with exceptions of its own
        hint = (
            "`memory.model` takes a name on Hugging Face, or a folder; `--mode keyword` needs none"
        )
        cause = str(error).splitlines()[0]
        raise MemError("no-model", f"cannot load {name}: {cause}", hint) from None


def _download(name: str, file: str) -> Path:
    """The network is touched only for a file that is not here yet."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # Late: it reads that variable as it loads.
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(name, file)
    return Path(cached if isinstance(cached, str) else hf_hub_download(name, file))


class Meaning:
    """How near each passage is to one query."""

    def __init__(self, index: SearchIndex, text: str, filters: Filters, progress: Progress) -> None:
        model = load_model(index.view.config["memory.model"], index.view.root)
        self._rows, self._vectors = _vectors(index, model, progress)
        allowed = index.allowed(filters)
        self._weights = np.sqrt([allowed.get(row >> SHIFT, ("", 0))[1] for row in self._rows])
        self._query = model.embed([text.encode("utf-8", "replace").decode()])[0]

    def rank(self, limit: int, like: Sequence[Ranked] = ()) -> list[Ranked]:
        """With `like`, nearness to those passages counts too."""
        if not self._rows:
            return []
        scores = self._vectors @ self._query
        is_near = scores * self._weights > _UNRELATED
        if examples := [self._rows.index(ranked.row) for ranked in like]:
            scores += self._vectors @ self._vectors[examples].mean(axis=0) * _EXAMPLES
        scores *= self._weights * is_near
        best = np.argsort(-scores, kind="stable")[:limit]
        return [Ranked(self._rows[at], float(scores[at])) for at in best if scores[at] > 0]


def _vectors(index: SearchIndex, model: Model, progress: Progress) -> tuple[list[int], Any]:
    """Only passages whose text is new are embedded, and each batch is saved as it is done."""
    schema = "CREATE TABLE vectors (key TEXT PRIMARY KEY, vector BLOB)"
    database = index.view.cache.open(
        f"vectors-{index.name}", schema, model.identity, any_build=True
    )
    texts = dict(index.database.execute("SELECT rowid, text FROM passages"))
    keys = {row: digest(text) for row, text in texts.items()}
    stored = dict(database.execute("SELECT * FROM vectors"))
    missing = sorted({text for row, text in texts.items() if keys[row] not in stored}, key=len)
    if batches := [missing[at : at + _BATCH] for at in range(0, len(missing), _BATCH)]:
        for batch in progress(batches, "Embedding"):
            vectors = (vector.tobytes() for vector in model.embed(batch))
            fresh = dict(zip(map(digest, batch), vectors, strict=True))
            stored |= fresh
            with database:
                database.executemany("REPLACE INTO vectors VALUES (?, ?)", fresh.items())
    if len(stored) > 2 * len(keys):
        unused = [[key] for key in stored.keys() - keys.values()]
        with database:
            database.executemany("DELETE FROM vectors WHERE key = ?", unused)
    joined = b"".join(stored[key] for key in keys.values())
    return list(keys), np.frombuffer(joined, np.float32).reshape(len(keys), -1) if keys else None
