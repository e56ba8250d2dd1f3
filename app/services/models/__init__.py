"""Trains, evaluates and queries a project's inflection model, and runs forecasts and studies."""
