"""Free association by a language model: which words it would write after each cue word."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from rich.progress import track
from scipy import sparse

from ..lexicon.store import Floats
from . import prompts
from .assemble import completed, whiten
from .encoders import LanguageModel
from .wordlist import WordList

_KEPT_PER_CUE = 400
_CUES_AT_ONCE = 256
_WIDTH = 256
# How strongly meaning, beside frequency, decides between words that begin with the same token.
_PULL_OF_MEANING = 10.0
# The frequency of all the unlisted words that share a first token, per billion words.
_UNLISTED = 1000.0


def associate(model: LanguageModel, words: WordList, others: Floats) -> sparse.csr_array:
    """Each word's chance, as a cue (row), of bringing each word (column) to mind.

    A word that is no cue has an empty row, and a meaning predicted from its vector in `others`.
    """
    late, final = model.states(prompts.GAME, words.usual[: words.cues])
    meanings = np.zeros((len(words.words), _WIDTH), np.float32)
    meanings[: words.cues] = whiten(late, words.familiar, _WIDTH, power=0.3)
    meanings = completed(meanings, others)
    first = _chances(model, words, meanings, dict(enumerate(final)))
    # A second prompt, and the word's spelling as a name, bring out more senses.
    _, final = model.states(prompts.SENSES, list(words.ambiguous.values()))
    second = _chances(model, words, meanings, dict(zip(words.ambiguous, final)))
    readings = 1 + np.isin(np.arange(len(meanings)), list(words.ambiguous))
    return (sparse.diags_array(1 / readings) @ (first + second)).astype(np.float32).tocsr()


def _chances(
    model: LanguageModel, words: WordList, vectors: Floats, finals: Mapping[int, Floats]
) -> sparse.csr_array:
    """The model gives a chance to each next token, and the words that begin with it share that."""
    texts, rows, frequencies = zip(*_written_forms(words))
    first_token = torch.tensor([tokens[0] for tokens in model.tokens(texts)])
    row, frequency = torch.tensor(rows), torch.tensor(frequencies)[:, None]
    token_vectors = torch.tensor(model.token_vectors)
    meanings = torch.tensor(vectors)
    cue_rows, kept, columns = list(finals), [], []
    for start in track(range(0, len(cue_rows), _CUES_AT_ONCE), "Associations"):
        cues = cue_rows[start : start + _CUES_AT_ONCE]
        states = torch.tensor(np.stack([finals[cue] for cue in cues]))
        next_token = (token_vectors @ states.T).softmax(dim=0)
        closeness = (meanings @ meanings[cues].T).clamp(max=0.5)
        claims = (_PULL_OF_MEANING * closeness).exp()[row] * frequency
        totals = torch.full_like(next_token, _UNLISTED).index_add_(0, first_token, claims)
        claims *= (next_token / totals)[first_token]
        chances = torch.zeros_like(closeness).index_add_(0, row, claims).T.contiguous()
        chances[range(len(cues)), cues] = 0
        best = chances.topk(_KEPT_PER_CUE, sorted=False)
        kept.append(best.values.numpy().ravel())
        columns.append(best.indices.numpy().ravel())
    places = np.repeat(cue_rows, _KEPT_PER_CUE), np.concatenate(columns)
    return sparse.csr_array((np.concatenate(kept), places), (len(vectors), len(vectors)))


def _written_forms(words: WordList) -> Sequence[tuple[str, int, float]]:
    """Each way to write a word, its row, and roughly how often it is met per billion words."""
    listed = set(words.words)
    forms = []
    for row, (word, zipf) in enumerate(zip(words.usual, words.commonness)):
        forms.append((word, row, 10**zipf))
        if row < words.familiar and word.islower():
            forms.append((word.title(), row, 10**zipf / 10))
            if f"{word}s" not in listed:
                forms.append((f"{word}s", row, 10**zipf / 5))
    return forms


def ties(chances: sparse.csr_array, familiar: int) -> sparse.csr_array:
    """A symmetric strength for each pair, discounting words that any cue brings to mind."""
    usual_chance = chances[:familiar].mean(axis=0) + 1e-5
    lifts = chances.multiply(1 / np.sqrt(1e-4 * usual_chance)).tocsr().log1p()
    return (lifts + lifts.T).sqrt().astype(np.float32).tocsr()
