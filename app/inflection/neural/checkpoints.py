"""Checkpoints that let an interrupted training run resume."""

from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn


class CheckpointManager:
    """Saves the training state to `path`, and tracks the weights with the best accuracy.

    The constructor restores `network` and `optimizer` from `path` if it has the same `run_id`.
    If `path` is None, nothing is written.
    """

    def __init__(
        self, path: Path | None, run_id: str, network: nn.Module, optimizer: torch.optim.Optimizer
    ) -> None:
        self._path = path
        self._run_id = run_id
        self._network = network
        self._optimizer = optimizer
        self.completed_steps = 0
        self._best_weights: dict[str, Tensor] = {}
        self._best_accuracy = 0.0
        if saved_state := self._load_tensors():
            self._restore_state(saved_state)

    def save_checkpoint(self, completed_steps: int, accuracy: float) -> None:
        weights = self._network.state_dict()
        self.completed_steps = completed_steps
        if accuracy >= self._best_accuracy:
            self._best_weights = {name: weight.clone() for name, weight in weights.items()}
            self._best_accuracy = accuracy
        if self._path is None:
            return
        run_state = torch.tensor([completed_steps, self._best_accuracy], dtype=torch.float64)
        groups = {"current": weights, "best": self._best_weights, "run": {"state": run_state}}
        # The optimizer adds one group per parameter, keyed by the parameter's index.
        groups |= self._optimizer.state_dict()["state"]
        tensors = {
            f"{group_name}/{name}": tensor
            for group_name, group in groups.items()
            for name, tensor in group.items()
        }
        temporary_path = self._path.with_suffix(".unfinished.safetensors")
        save_file(tensors, temporary_path, {"run": self._run_id})
        temporary_path.replace(self._path)

    def finalize_training(self) -> None:
        """Load the best weights into the network, and delete the checkpoint file."""
        self._network.load_state_dict(self._best_weights)
        if self._path:
            self._path.unlink(missing_ok=True)

    def _load_tensors(self) -> dict[str, dict[str, Tensor]]:
        """Return the tensors by group, or {} if the file is missing, corrupt or another run's."""
        groups: dict[str, dict[str, Tensor]] = {}
        if self._path is None:
            return groups
        try:
            with safe_open(self._path, "pt") as file:
                if file.metadata() != {"run": self._run_id}:
                    return {}
                for key in file.keys():  # noqa: SIM118 (`file` is not a mapping)
                    group, name = key.split("/")
                    # Cloned, because Windows cannot replace a file that is still memory-mapped.
                    groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        except FileNotFoundError, SafetensorError:
            return {}
        return groups

    def _restore_state(self, groups: dict[str, dict[str, Tensor]]) -> None:
        steps, self._best_accuracy = groups.pop("run")["state"].tolist()
        self.completed_steps, self._best_weights = int(steps), groups.pop("best")
        self._network.load_state_dict(groups.pop("current"))
        optimizer_state = {int(index): state for index, state in groups.items()}
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": optimizer_state})
