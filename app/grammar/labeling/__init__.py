"""Classification of gloss labels: the first half of scheme induction.

`pipeline.classify_labels` is the entry point. It proposes what each label is, under the constraints
of the user's declarations.
"""
