"""Edit scripts, which derive a form from a stem.

A script is a string. `COPY` and `SKIP` each consume one character of the stem, and any other
character inserts itself. Between two copies, skips precede insertions.
"""

import re

# Unicode noncharacters, which are reserved for internal use and do not occur in text.
COPY, SKIP = "\ufdd0", "\ufdd1"

_ACTION_PATTERN = re.compile(f"{COPY}+|{SKIP}+|.", re.DOTALL)


def apply_script(stem: str, script: str) -> str:
    """Return the form that `script` derives from `stem`.

    >>> apply_script("kina", "ta" + COPY * 3 + SKIP + "u")
    'takinu'
    """
    form, stem_position = "", 0
    for action in split_actions(script):
        if action[0] in (COPY, SKIP):
            form += stem[stem_position : stem_position + len(action)] if action[0] == COPY else ""
            stem_position += len(action)
        else:
            form += action
    return form


def split_actions(script: str) -> list[str]:
    """Split `script` into runs of copies, runs of skips and single insertions."""
    return _ACTION_PATTERN.findall(script)


def reverse_script(script: str) -> str:
    """Return the script that derives the reversed form from the reversed stem."""
    return normalize_skip_order(script[::-1])


def extract_affix_pattern(script: str) -> str:
    """Return the insertions of `script`, with one `COPY` in place of each copied run."""
    return "".join(action[0] for action in split_actions(script) if action[0] != SKIP)


def normalize_skip_order(script: str) -> str:
    """Move each skip before the insertions that share its gap between two copies."""
    if SKIP not in script:
        return script
    return COPY.join(
        SKIP * segment.count(SKIP) + segment.replace(SKIP, "") for segment in script.split(COPY)
    )
