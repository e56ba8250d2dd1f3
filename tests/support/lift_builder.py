"""Builders of small LIFT lexicons in an invented language."""


def build_form(text, language="qaa"):
    return f'<form lang="{language}"><text>{text}</text></form>'


def build_sense(gloss, category="Verb", inflection_class="", content=""):
    trait = inflection_class and f'<trait name="{category}-infl-class" value="{inflection_class}"/>'
    return (
        f'<sense><grammatical-info value="{category}">{trait}</grammatical-info>'
        f'<gloss lang="en"><text>{gloss}</text></gloss>{content}</sense>'
    )


def build_lift_entry(form, content="", attributes=""):
    return f"<entry {attributes}><lexical-unit>{build_form(form)}</lexical-unit>{content}</entry>"


def build_lift(*entries):
    header = '<?xml version="1.0" encoding="UTF-8"?>\n<lift version="0.13">'
    return "\n".join([header, *entries, "</lift>"])
