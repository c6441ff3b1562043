"""The paper's two classifiers. Each learns from utterances and gives a function that hears one."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
import torch
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from torch import nn

from sisheng.arrays import Array
from tools.gao.features import Utterance

Classifier = Callable[[Utterance], Array]

# A coarse grid, searched on a sample, because an SVM's cost grows with its data squared.
GRID = {"C": [2.0**-1, 2.0**2, 2.0**5, 2.0**8], "gamma": [2.0**-7, 2.0**-5, 2.0**-3, 2.0**-1]}
GRID_SYLLABLES = 2000
BATCH = 32
LEARNING_RATE = 0.005
UNSURE = -100


def train_svm(utterances: list[Utterance], names: tuple[str, ...], syllables: int) -> Classifier:
    """An RBF SVM on at most `syllables` single syllables."""
    rows = np.vstack([u.columns(names)[u.sure] for u in utterances])
    tones = np.concatenate([u.tones[u.sure] for u in utterances])
    scaler = StandardScaler().fit(rows)
    chosen = np.random.default_rng(0).permutation(len(rows))[:syllables]
    rows, tones = scaler.transform(rows[chosen]), tones[chosen]
    search = GridSearchCV(SVC(), GRID, cv=3, refit=False)
    search.fit(rows[:GRID_SYLLABLES], tones[:GRID_SYLLABLES])
    svm = SVC(**search.best_params_).fit(rows, tones)
    return lambda utterance: svm.predict(scaler.transform(utterance.columns(names)))


class Blstm(nn.Module):
    def __init__(self, inputs: int, units: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, units, 2, batch_first=True, bidirectional=True, dropout=0.2)
        self.head = nn.Linear(2 * units, 5)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return self.head(self.lstm(features)[0])


def train_blstm(
    utterances: list[Utterance], names: tuple[str, ...], units: int, epochs: int
) -> Classifier:
    """A two-layer BLSTM over whole utterances."""
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    scaler = StandardScaler().fit(np.vstack([u.columns(names) for u in utterances]))

    def inputs(utterance: Utterance) -> torch.Tensor:
        return torch.from_numpy(scaler.transform(utterance.columns(names)))

    # A batch holds utterances of one length, because padding would reach the backward pass.
    by_length = defaultdict(list)
    for u in utterances:
        by_length[len(u.tones)].append(
            (inputs(u), torch.tensor(np.where(u.sure, u.tones - 1, UNSURE)))
        )
    groups = [[torch.stack(part) for part in zip(*g, strict=True)] for g in by_length.values()]
    mean_length = np.mean([len(u.tones) for u in utterances])

    network = Blstm(groups[0][0].shape[-1], units)
    optimiser = torch.optim.Adam(network.parameters())
    steps = epochs * sum(-(-len(labels) // BATCH) for _, labels in groups)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, steps)
    for _ in range(epochs):
        batches = [
            (features[chosen], labels[chosen])
            for features, labels in groups
            for chosen in torch.randperm(len(labels)).split(BATCH)
        ]
        for n in random.permutation(len(batches)):
            features, labels = batches[n]
            scores = network(features).transpose(1, 2)
            loss = nn.functional.cross_entropy(scores, labels, ignore_index=UNSURE, reduction="sum")
            optimiser.zero_grad()
            (loss / (BATCH * mean_length)).backward()
            optimiser.step()
            schedule.step()
    network.eval().requires_grad_(False)
    return lambda utterance: network(inputs(utterance)[None])[0].argmax(1).numpy() + 1


def confusions(classifier: Classifier, utterances: list[Utterance]) -> Array:
    """Counts of sure syllables: a row for each labelled tone, a column for each heard one."""
    counts = np.zeros((5, 5), int)
    for u in utterances:
        np.add.at(counts, (u.tones[u.sure] - 1, classifier(u)[u.sure] - 1), 1)
    return counts
