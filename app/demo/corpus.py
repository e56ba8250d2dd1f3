"""Generation of the Wugish corpus, which matches the Nen corpus in size and structure."""

from collections.abc import Iterator
from random import Random

from app.corpus.models import Text, Unit
from app.demo.lexicon import generate_lexicon
from app.demo.sentence_generator import SentenceGenerator
from app.formats.elan.writer import write_elan

TEXT_COUNT, UNIT_COUNT = 44, 6400
MIN_TEXT_COUNT = 4
SPEAKERS = ("AB", "DK", "GW", "JN", "MS", "RT", "SY", "WM")
SPEAKER_CHANGE_PROBABILITY = 0.15
"""The probability that the speaker changes after a unit, in a text with two speakers."""
TEXT_LENGTH_SIGMA = 0.5
"""The standard deviation of the logarithm of a text's length."""
PAUSE_RANGE_MS = (300, 2200)
BASE_UNIT_DURATION_MS = 400
CHARACTER_DURATION_RANGE_MS = (70, 110)


def generate_wugish_texts(seed: int = 0, scale: float = 1.0) -> list[Text]:
    """Generate the corpus. At `scale` 1 it has 44 texts, about 6,400 units and 30,000 words."""
    rng = Random(f"texts {seed}")
    text_count = max(MIN_TEXT_COUNT, round(TEXT_COUNT * scale))
    lengths = [rng.lognormvariate(0, TEXT_LENGTH_SIGMA) for _ in range(text_count)]
    units_per_length = UNIT_COUNT * scale / sum(lengths)
    return [
        _generate_text(seed, number, max(1, round(length * units_per_length)))
        for number, length in enumerate(lengths, 1)
    ]


def generate_wugish_files(seed: int = 0, scale: float = 1.0) -> Iterator[tuple[str, bytes]]:
    """Yield the file name and ELAN content of each text of `generate_wugish_texts`."""
    for text in generate_wugish_texts(seed, scale):
        yield f"{text.title}.eaf", write_elan(text)


def _generate_text(seed: int, text_number: int, unit_count: int) -> Text:
    rng = Random(f"text {seed} {text_number}")
    generator = SentenceGenerator(generate_lexicon(seed), rng)
    speakers = rng.sample(SPEAKERS, rng.choice((1, 1, 2)))
    units, end_ms = [], 0
    for _ in range(unit_count):
        words, translation = generator.generate_sentence()
        transcription = " ".join(word.form for word in words)
        start_ms = end_ms + rng.randrange(*PAUSE_RANGE_MS)
        character_ms = rng.randrange(*CHARACTER_DURATION_RANGE_MS)
        end_ms = start_ms + BASE_UNIT_DURATION_MS + len(transcription) * character_ms
        units.append(Unit(words, transcription, translation, speakers[0], "", start_ms, end_ms))
        if rng.random() < SPEAKER_CHANGE_PROBABILITY:
            speakers.reverse()
    character, location = generator.sample_masculine_noun(), generator.sample_location()
    return Text(f"wugish-{text_number:02}-{character}-at-the-{location}", tuple(units))
