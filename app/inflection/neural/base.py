"""The base class of the torch backends, and seeding of torch's global generator."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import nn

from app.inflection.backend import InflectionBackend, Weights

# The networks are too small to gain from intra-op parallelism. Ensemble members run in parallel.
torch.set_num_threads(1)
_generator_lock = threading.Lock()


class InflectionNetwork(nn.Module, InflectionBackend):
    """A backend whose weights are its `state_dict`.

    A subclass creates its layers under `use_torch_seed`, and stays in evaluation mode outside
    `fit`. Its attribute names are the keys of the weights file.
    """

    def get_weights(self) -> Weights:
        return {name: tensor.numpy(force=True) for name, tensor in self.state_dict().items()}

    def set_weights(self, weights: Weights) -> None:
        try:
            self.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        except RuntimeError as error:
            raise ValueError(f"The weights do not match {type(self).__name__}.") from error


@contextmanager
def use_torch_seed(seed: int) -> Iterator[None]:
    """Lock and seed torch's global generator, so that concurrent training is reproducible."""
    with _generator_lock:
        torch.manual_seed(seed)
        yield
