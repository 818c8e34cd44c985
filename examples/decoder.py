"""Profile a small sequence-to-sequence model as it translates with beam search.

The model is a recurrent encoder and an attention decoder with random weights, written in plain
NumPy. Nothing in it knows about whichloop but the two region labels.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import whichloop

Floats = NDArray[np.floating]
Words = NDArray[np.integer]

VOCABULARY, HIDDEN, BEAM, MAX_LENGTH = 4000, 96, 5, 24
PAD, END = 0, 1


@dataclass
class Dense:
    weights: Floats
    bias: Floats

    def __call__(self, x: Floats) -> Floats:
        return x @ self.weights + self.bias


class Model:
    def __init__(self, seed: int = 0, dtype: type[np.floating] = np.float64) -> None:
        rng = np.random.default_rng(seed)

        def dense(inputs: int, outputs: int) -> Dense:
            weights = rng.normal(0, 2 / inputs**0.5, (inputs, outputs))
            return Dense(weights.astype(dtype), rng.normal(0, 0.1, outputs).astype(dtype))

        self.embedding = rng.normal(0, 1, (VOCABULARY, HIDDEN)).astype(dtype)
        self.encoder, self.decoder = dense(2 * HIDDEN, 2 * HIDDEN), dense(2 * HIDDEN, 2 * HIDDEN)
        self.combine, self.output = dense(2 * HIDDEN, HIDDEN), dense(HIDDEN, VOCABULARY)

    def advance(self, cell: Dense, state: Floats, words: Words) -> Floats:
        """One step of a gated recurrent cell."""
        mixed = cell(np.concatenate([state, np.take(self.embedding, words, axis=0)], axis=-1))
        gate = 1 / (1 + np.exp(-mixed[..., :HIDDEN]))
        return gate * state + (1 - gate) * np.tanh(mixed[..., HIDDEN:])

    def encode(self, source: Words) -> Floats:
        states = [np.zeros((len(source), HIDDEN), self.embedding.dtype)]
        for words in source.T:
            states.append(self.advance(self.encoder, states[-1], words))
        return np.stack(states[1:], axis=1)

    def predict(self, state: Floats, memory: Floats, source: Words) -> Floats:
        """Log-probabilities of each hypothesis's next word."""
        scores = np.where(source[:, None] == PAD, -np.inf, state @ memory.transpose(0, 2, 1))
        context = softmax(scores) @ memory
        hidden = np.tanh(self.combine(np.concatenate([state, context], axis=-1)))
        logits = self.output(hidden.reshape(-1, HIDDEN))
        return np.log(softmax(logits)).reshape(len(source), BEAM, VOCABULARY)


def softmax(x: Floats) -> Floats:
    weights = np.exp(x - x.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def top_k(scores: Floats, k: int) -> Words:
    """The places of each row's k highest scores, best first."""
    best = np.argpartition(scores, -k, axis=1)[:, -k:]
    order = np.argsort(-np.take_along_axis(scores, best, axis=1), axis=1)
    return np.take_along_axis(best, order, axis=1)


def translate(model: Model, source: Words) -> Words:
    """The best hypothesis for each sentence."""
    with whichloop.region("encoder"):
        memory = model.encode(source)
    sentence = np.arange(len(source))[:, None]
    state = np.repeat(memory[:, -1:], BEAM, axis=1)
    words = np.full((len(source), BEAM, 1), PAD)
    scores = np.full((len(source), BEAM), -np.inf, memory.dtype)
    scores[:, 0] = 0
    only_end = np.where(np.arange(VOCABULARY) == END, 0, -np.inf).astype(memory.dtype)
    with whichloop.region("beam search"):
        for _ in range(MAX_LENGTH):
            state = model.advance(model.decoder, state, words[..., -1])
            finished = words[..., -1:] == END
            step = np.where(finished, only_end, model.predict(state, memory, source))
            candidates = (scores[..., None] + step).reshape(len(source), -1)
            best = top_k(candidates, BEAM)
            parent, word = np.divmod(best, VOCABULARY)
            scores, state = candidates[sentence, best], state[sentence, parent]
            words = np.concatenate([words[sentence, parent], word[..., None]], axis=-1)
    return words[:, 0, 1:]


def sentences(count: int = 32, length: int = 20, seed: int = 1) -> Words:
    """Random sentences, padded to one length."""
    rng = np.random.default_rng(seed)
    words = rng.integers(END + 1, VOCABULARY, (count, length))
    return np.where(np.arange(length) < rng.integers(5, length, (count, 1)), words, PAD)


def main() -> None:
    model, source = Model(), sentences()
    with whichloop.trace() as profile:
        translate(model, source)
    print(profile)


if __name__ == "__main__":
    main()
