"""Forecasts of coverage as a corpus grows.

`forecaster` projects the attested cells, using `cell_rates` and `extrapolation`.
`learning_curve_fit` projects a model's coverage. `sample_size` converts either projection to an
amount of data, and `backtest` checks the forecaster against the existing corpus.
"""
