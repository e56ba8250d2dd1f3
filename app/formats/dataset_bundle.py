"""Bundling of a dataset's metadata and tables into one source, which can be parsed again alone."""

import io
import zipfile
from collections.abc import Mapping

from app.formats.base import SourceFile
from app.formats.zip_reader import ZIP_SIGNATURE

_FIRST_HEADER_BYTE_COUNT = 100


def build_bundle(metadata_filename: str, metadata: bytes, tables: Mapping[str, bytes]) -> bytes:
    """Zip `metadata` and `tables`. The bytes depend on neither the date nor the platform."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in [(metadata_filename, metadata), *sorted(tables.items())]:
            info = zipfile.ZipInfo(name)
            info.create_system = 0
            archive.writestr(info, content)
    return buffer.getvalue()


def is_bundle(source: SourceFile, metadata_filename: str) -> bool:
    # The metadata is a bundle's first member, so its name is in the first local file header.
    header = source.content[:_FIRST_HEADER_BYTE_COUNT]
    return header.startswith(ZIP_SIGNATURE) and metadata_filename.encode() in header
