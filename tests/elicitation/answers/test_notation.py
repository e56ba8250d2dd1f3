import pytest

from app.elicitation.answers.notation import parse_replies
from app.elicitation.models import ItemAnswer
from app.errors import UserError


def parse_reply_pairs(text, guess="tokin"):
    return [(reply.outcome, reply.form) for reply in parse_replies(text, guess)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" -ra /=me;\n-ra", [("produced", "-ra"), ("produced", "=me")]),
        ("ta\u0308kin\u00a0 mo", [("produced", "täkin mo")]),
        ("?ama", [("produced", "?ama")]),
        ("?tokin", [("accepted", "tokin")]),
        ("+ takin", [("accepted", "takin")]),
        ("*", [("rejected", "")]),
        ("Skipped", [("skipped", "")]),
        ("–", [("skipped", "")]),
        ("N/A", [("skipped", "")]),
        ("n.a.; --; ??", [("skipped", "")]),
        (
            "takin/amo، ta35/55",
            [("produced", "takin"), ("produced", "amo"), ("produced", "ta35/55")],
        ),
        ("takin (ma) lo", [("produced", "takin (ma) lo")]),
        ("ta(kin) ~ to\u200bkin", [("produced", "ta(kin)"), ("produced", "tokin")]),
        (" , ", []),
    ],
)
def test_reply_notation_is_parsed(text, expected):
    assert parse_reply_pairs(text) == expected


def test_reply_notation_round_trips():
    text = "=me, +tokin, *takun, *, ?"
    assert ItemAnswer(replies=parse_replies(text, None)).reply_notation == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("+", "no guess to accept"),
        ("#NAME?", "for a formula"),
        ("a" * 201, "at most 200"),
        ("takin (rare)", "in the note"),
        ("takin (rare, old)", "in the note"),
        ("2027-01-02", "is a date"),
        ("01/02/2027", "is a date"),
    ],
)
def test_invalid_form_raises_user_error(text, message):
    with pytest.raises(UserError, match=message):
        parse_reply_pairs(text, guess=None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("takin", False),
        ("tokin", True),
        ("*", True),
        ("*takin", True),
        ("*mo", False),
        ("?", False),
    ],
)
def test_answer_contradicts_attested_forms(text, expected):
    assert ItemAnswer(replies=parse_replies(text, None)).contradicts_forms(["takin"]) is expected
