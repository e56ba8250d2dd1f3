"""Cross-validation of inflection models, and calibration of their probabilities."""
