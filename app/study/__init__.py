"""The experiment of Muradoglu, Suominen and Evans (2023) on any corpus, and learning curves.

"The paper" in this package refers to that publication.
"""
