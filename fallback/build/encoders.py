"""The pretrained models: spaCy's vectors, a sentence encoder and a small language model."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import torch
from rich.progress import track
from transformers import AutoModel, AutoTokenizer

from ..errors import naming_file
from ..lexicon.store import Floats

_SENTENCE_ENCODER = "sentence-transformers/all-mpnet-base-v2"
_LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-1.7B"
_TOKENS_AT_ONCE = 400
_TEXTS_PER_SAVE = 1000


def spacy_vectors(model: str) -> dict[str, Floats]:
    """The vectors of an installed spaCy model, or of one in a folder, by lower-case word."""
    vocab = spacy.load(model, enable=[]).vocab
    data = np.asarray(vocab.vectors.data)
    return {
        vocab.strings[key].lower(): data[row]
        for key, row in vocab.vectors.key2row.items()
        if key in vocab.strings
    }


def sentence_vectors(texts: Sequence[str], cache: Path) -> Floats:
    tokenizer, model = _load(_SENTENCE_ENCODER)

    def encode(batch: Sequence[str]) -> Floats:
        tokens = tokenizer(list(batch))["input_ids"]
        by_length = defaultdict(list)
        for place, ids in enumerate(tokens):
            by_length[len(ids)].append(place)
        vectors = np.empty((len(batch), model.config.hidden_size), np.float32)
        for places in by_length.values():
            states = model(torch.tensor([tokens[place] for place in places])).last_hidden_state
            vectors[places] = states.mean(dim=1).numpy()
        return vectors

    return _cached(encode, texts, _folder(cache, _SENTENCE_ENCODER), "Sentence encoder")


class LanguageModel:
    """Reads a prompt that ends with a cue word, and tells what it would write next."""

    def __init__(self, cache: Path) -> None:
        self._tokenizer, self._model = _load(_LANGUAGE_MODEL)
        self._cache = cache
        # The model ties its output layer to its input embeddings.
        self.token_vectors: Floats = self._model.embed_tokens.weight.numpy()

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        """The tokens of each text when it follows a space."""
        return list(self._tokenizer([f" {text}" for text in texts])["input_ids"])

    def states(self, prompt: str, cues: Sequence[str]) -> tuple[Floats, Floats]:
        """After `prompt cue:`, a late hidden state, which holds meaning, and the final state."""
        prefix = torch.tensor([self._tokenizer(prompt)["input_ids"]])
        memory = self._model(prefix, use_cache=True).past_key_values

        def encode(batch: Sequence[str]) -> Floats:
            endings = self.tokens([f"{cue}:" for cue in batch])
            return np.concatenate([self._read(memory, group) for group in _groups(endings)])

        folder = _folder(self._cache, _LANGUAGE_MODEL + prompt)
        late, final = np.hsplit(_cached(encode, cues, folder, "Language model"), 2)
        return late, final

    def _read(self, memory: Any, endings: list[list[int]]) -> Floats:
        """Many endings in one pass: a mask lets each see the remembered prompt and itself alone."""
        start = memory.get_seq_length()
        owners = torch.tensor([owner for owner, ending in enumerate(endings) for _ in ending])
        prompt = torch.ones(len(owners), start, dtype=torch.bool)
        layers = self._model(
            torch.tensor([[token for ending in endings for token in ending]]),
            attention_mask=torch.hstack([prompt, (owners[:, None] == owners).tril()])[None, None],
            position_ids=torch.tensor([[start + i for e in endings for i in range(len(e))]]),
            past_key_values=memory,
            output_hidden_states=True,
        ).hidden_states
        memory.crop(-len(owners))
        lasts = np.cumsum([len(ending) for ending in endings]) - 1
        wanted = (layers[len(layers) * 3 // 4], layers[-1])
        return np.hstack([layer[0, lasts].numpy() for layer in wanted])


def _load(name: str) -> tuple[Any, Any]:
    model = AutoModel.from_pretrained(name, dtype=torch.float32)
    return AutoTokenizer.from_pretrained(name), model.eval().requires_grad_(False)


def _groups(endings: list[list[int]]) -> Iterator[list[list[int]]]:
    group: list[list[int]] = []
    for ending in endings:
        if sum(map(len, group)) > _TOKENS_AT_ONCE:
            yield group
            group = []
        group.append(ending)
    yield group


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _folder(cache: Path, key: str) -> Path:
    folder = cache / _digest(key)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _cached(
    encode: Callable[[Sequence[str]], Floats], texts: Sequence[str], folder: Path, label: str
) -> Floats:
    """Encode what the folder lacks, saving as it goes, so that a stopped build resumes."""
    known: dict[str, Floats] = {}
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as saved:
            known.update(zip(saved["texts"].tolist(), saved["vectors"]))
    missing = [text for text in dict.fromkeys(texts) if text not in known]
    for start in track(range(0, len(missing), _TEXTS_PER_SAVE), label):
        batch = missing[start : start + _TEXTS_PER_SAVE]
        vectors = encode(batch)
        known.update(zip(batch, vectors))
        partial = folder / f"{_digest(repr(batch))}.partial"
        with naming_file(partial), partial.open("wb") as file:
            np.savez(file, texts=batch, vectors=vectors)
        partial.replace(partial.with_suffix(".npz"))
    return np.stack([known[text] for text in texts])
