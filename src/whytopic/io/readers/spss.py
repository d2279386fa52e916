"""An SPSS data file. Variables' labels name the columns, and values' labels replace their codes."""

from collections.abc import Iterator
from dataclasses import replace

from whytopic.errors import require
from whytopic.io import limits
from whytopic.io.files import File, reporting_damage
from whytopic.io.readers import header, records
from whytopic.io.readers.survey import Header, labelled
from whytopic.io.table import Source


def read(file: File) -> Source:
    library, path = require("pyreadstat", "spss"), file.unpacked_path

    def rows() -> Iterator[records.Record]:
        for columns, _ in library.read_file_in_chunks(
            library.read_sav, path, limits.BATCH_ROWS, output_format="dict"
        ):
            for values in zip(*columns.values(), strict=True):
                yield dict(zip(names, map(_value, values, value_labels), strict=True))

    with reporting_damage(file.name, "an SPSS file"):
        _, about = library.read_sav(path, metadataonly=True, output_format="dict")
        codes, labels = about.column_names, [label or "" for label in about.column_labels]
        value_labels = [about.variable_value_labels.get(code, {}) for code in codes]
        titles = Header(0, labelled(codes, labels), [codes])
        names, aliases = header.column_names(titles, len(codes))
        return replace(records.read(records.Spool(rows()), file.name), aliases=aliases)


def _value(value: object, labels: dict[object, str]) -> object:
    if isinstance(value, float) and value.is_integer():  # SPSS has no other kind of number
        value = int(value)
    return labels.get(value, None if value == "" else value)
