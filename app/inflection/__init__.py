"""The inflection models and their evaluation.

Only the `neural` subpackage imports torch, and `registry` imports it lazily.
"""
