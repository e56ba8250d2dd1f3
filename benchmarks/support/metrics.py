"""A measured value and its target range."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Metric:
    name: str
    value: float
    minimum: float | None = None
    maximum: float | None = None

    @property
    def meets_target(self) -> bool:
        """Whether `value` is within the bounds. NaN violates any bound."""
        is_below_minimum = self.minimum is not None and not self.value >= self.minimum
        is_above_maximum = self.maximum is not None and not self.value <= self.maximum
        return not (is_below_minimum or is_above_maximum)

    def __str__(self) -> str:
        bounds = {"at least": self.minimum, "at most": self.maximum}
        target = ", ".join(
            f"{label} {bound:g}" for label, bound in bounds.items() if bound is not None
        )
        status = f" ({target}: {'met' if self.meets_target else 'MISSED'})" if target else ""
        return f"{self.name} {self.value:.4g}{status}"
