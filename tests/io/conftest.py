import openpyxl
import pytest

from whytopic.io import limits
from whytopic.io.reading import ReadOptions, open_table


@pytest.fixture
def save(tmp_path):
    """Write text, bytes or a workbook's sheets to a new file."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def texts():
    def texts(path, **options):
        table = open_table(path, ReadOptions(**options))
        found = [text for batch in table.batches() for text in table.texts(batch)]
        assert len(found) == table.count()
        return found

    return texts


@pytest.fixture
def tiny_batches(monkeypatch):
    monkeypatch.setattr(limits, "BATCH_ROWS", 2)
