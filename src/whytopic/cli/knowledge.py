"""`whytopic knowledge`: install, inspect and remove packs."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import whytopic
from whytopic.cli.console import AsJson, note, print_table, printable, showing_progress
from whytopic.cli.settings import PackOptions, with_groups
from whytopic.errors import InputError

if TYPE_CHECKING:
    from whytopic import Knowledge

app = typer.Typer(
    help="Install, inspect and remove knowledge packs.", no_args_is_help=True, rich_markup_mode=None
)


@app.command()
def install(
    sources: Annotated[
        list[str],
        Argument(
            help="multilingual; or conceptnet, wordnet and tables of term, relation, term, "
            "which are joined."
        ),
    ],
    language: Annotated[
        str, Option(help="A code such as fr. For multilingual, several: de,es,zh.")
    ] = "en",
    name: Annotated[
        str | None, Option(help="The pack's name.  [default: from the sources]")
    ] = None,
    assertions: Annotated[
        str | None, Option(help="ConceptNet's dump: a file or an address.  [default: 5.7]")
    ] = None,
    vectors: Annotated[
        str | None, Option(help="Numberbatch's vectors: a file or an address.  [default: 19.08]")
    ] = None,
    encoder: Annotated[
        str | None, Option(help="Take the vectors from this Hugging Face model, by name or folder.")
    ] = None,
    wordnet: Annotated[
        Path | None, Option(help="WordNet's dict folder.  [default: /usr/share/wordnet]")
    ] = None,
    refine: Annotated[
        bool | None,
        Option(help="Turn the vectors towards subject matter.  [default: with --encoder]"),
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Take the place of an installed pack with the same name.")
    ] = False,
    keep_downloads: Annotated[
        bool, Option("--keep-downloads", help="Keep the downloaded files for a later install.")
    ] = False,
) -> None:
    """Download sources and build a pack from them."""
    with showing_progress():
        knowledge = whytopic.install_pack(
            *sources,
            language=language.lower(),
            name=name,
            assertions=assertions,
            vectors=vectors,
            encoder=encoder,
            wordnet=wordnet,
            refine=refine,
            replace=replace,
            keep_downloads=keep_downloads,
        )
    installed = knowledge.info.name
    note(f"Installed {installed}: {_sizes(knowledge)}. Use it with --knowledge {installed}")


@app.command("list")
def list_packs(as_json: AsJson = False) -> None:
    """Show the installed packs."""
    rows = []
    for name, folder in whytopic.installed_packs().items():
        try:
            rows.append(_summary(whytopic.Knowledge.load(folder), folder) | {"name": name})
        except InputError as error:
            note(error)
    if as_json:
        print(json.dumps(rows))
        return
    print_table(
        ["name", "language", "terms", "edges", "MB"],
        [
            (
                r["name"],
                ",".join(r["languages"]),
                f"{r['terms']:,}",
                f"{r['edges']:,}",
                r["megabytes"],
            )
            for r in rows
        ],
    )


@app.command()
@with_groups
def info(
    pack: PackOptions,
    name: Annotated[str | None, Argument(help="A pack's name or folder.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show a pack's size, checksum, sources and licences."""
    from whytopic.knowledge.home import BUILT_IN, locate

    name = name or pack.knowledge or BUILT_IN
    knowledge = whytopic.Knowledge.load(PackOptions(name, pack.extend).load())
    summary = _summary(knowledge, locate(name))
    if as_json:
        print(json.dumps(summary))
        return
    about = knowledge.info
    lines = [
        f"{about.name} ({', '.join(summary['languages'])}): {_sizes(knowledge)}",
        f"folder: {summary['folder']} ({summary['megabytes']} MB)",
        f"checksum: {about.checksum}",
        *(f"\n{credit}\n{credit.notice}" for credit in about.credits),
    ]
    print(printable("\n".join(lines)))


@app.command()
def remove(name: Annotated[str, Argument(help="An installed pack's name.")]) -> None:
    """Delete an installed pack."""
    with showing_progress():
        whytopic.remove_pack(name)
    note(f"Removed {name}.")


@app.command()
@with_groups
def lookup(
    term: Annotated[str, Argument(help="A word or a phrase.")],
    pack: PackOptions,
    to: Annotated[str | None, Option(help="Show the path to this other term.")] = None,
    top: Annotated[int, Option(min=1, help="How many edges and similar terms to show.")] = 15,
    as_json: AsJson = False,
) -> None:
    """Show a term's edges and the terms closest to it in meaning."""
    knowledge = whytopic.Knowledge.load(pack.load())
    read_as = knowledge.lexicon.terms[knowledge.concept(term)]
    edges = knowledge.path(term, to) if to else knowledge.neighbours(term)[:top]
    similar = [] if to else knowledge.similar(term, top)
    if as_json:
        found = {"term": read_as, "edges": [asdict(edge) for edge in edges], "similar": similar}
        print(json.dumps(found))
        return
    lines = [str(edge) for edge in edges] or [
        f"No good path leads from [{read_as}] to [{to}]." if to else f"[{read_as}] has no edges."
    ]
    if similar:
        lines.append("similar: " + ", ".join(f"{word} {cosine:.2f}" for word, cosine in similar))
    print(printable("\n".join(lines)))


def _sizes(knowledge: "Knowledge") -> str:
    return (
        f"{len(knowledge.lexicon):,} terms, {len(knowledge.graph):,} edges, "
        f"{len(knowledge.vectors.codes):,} vectors"
    )


def _summary(knowledge: "Knowledge", folder: Path) -> dict[str, Any]:
    return asdict(knowledge.info) | {
        "languages": list(knowledge.lexicon.languages or [knowledge.info.language]),
        "terms": len(knowledge.lexicon),
        "edges": len(knowledge.graph),
        "vectors": len(knowledge.vectors.codes),
        "folder": str(folder),
        "megabytes": round(sum(file.stat().st_size for file in folder.rglob("*.npy")) / 1e6),
    }
