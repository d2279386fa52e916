"""A report's contents under a project's ids.

A classifier numbers its labels in the order of their names, so a rename would shift them.
"""

from whytopic.report.outline import Json, colour


def with_project_ids(contents: Json, ids: dict[int, int]) -> Json:
    """The contents with `ids[topic]` for each topic, and with the colours that go with those."""

    def topic(old: Json) -> Json:
        return old | {"id": ids[old["id"]], "colour": colour(ids[old["id"]])}

    def about(old: Json) -> Json:
        return old | {"topic": ids[old["topic"]]} if "topic" in old else old

    def branch(old: Json) -> Json:
        return about(old) | {"children": list(map(branch, old["children"]))}

    def text(old: Json) -> Json:
        return old | {"topics": [ids[topic] for topic in old["topics"]]}

    def chart(old: Json) -> Json:
        counts = {ids[topic]: sizes for topic, sizes in old["counts"].items()}
        findings = old.keys() & {"changes", "differences"}
        return old | {"counts": counts} | {key: list(map(about, old[key])) for key in findings}

    lists = {"topics": topic, "tree": branch, "texts": text}
    changed: Json = {key: list(map(change, contents[key])) for key, change in lists.items()}
    changed |= {key: chart(contents[key]) for key in ("time", "groups") if key in contents}
    return contents | changed
