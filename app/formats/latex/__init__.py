"""Reader for the interlinear examples in LaTeX: gb4e, langsci-gb4e, ExPex and linguex."""

from app.formats.latex.reader import can_read_source, parse_source

__all__ = ["can_read_source", "parse_source"]
