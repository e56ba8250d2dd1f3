"""Induction of a draft scheme from glossed words.

`pipeline.induce_scheme` is the entry point and calls the steps in order. Each step records its
evidence and its questions for the user in an `InductionLog`.
"""
