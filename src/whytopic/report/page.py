"""A report's contents, its scripts and its styles as one HTML page."""

import base64
import hashlib
import json
import re
from html import escape
from pathlib import Path
from string import Template
from typing import Any

STATIC = Path(__file__).parent / "static"

_STYLES = ("base.css", "why.css", "dashboard.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)


def as_json(value: Any) -> str:
    """JSON that cannot end the script element that holds it."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.replace("<", "\\u003c").encode(errors="replace").decode()


def page(contents: dict[str, Any]) -> str:
    style, script = "".join(map(_read, _STYLES)), _with_its_imports("report.js", set())
    return Template(_read("report.html")).substitute(
        title=escape(contents["title"]).encode(errors="replace").decode(),
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
        style=style,
        script=script,
        contents=as_json(contents),
    )


def _with_its_imports(name: str, seen: set[str]) -> str:
    """Modules joined into one, so their top-level names must differ."""
    if name in seen:
        return ""
    seen.add(name)
    source = _read(name)
    imported = [_with_its_imports(module, seen) for module in _IMPORT.findall(source)]
    return "".join([*imported, _IMPORT.sub("", source)])


def _read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
