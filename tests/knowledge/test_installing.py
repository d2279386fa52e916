import errno
import gzip
import hashlib
import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from whytopic import Knowledge, TopicClassifier, install_pack, installed_packs, load, remove_pack
from whytopic.errors import InputError
from whytopic.knowledge import pack as pack_files
from whytopic.knowledge.download import Download

pytestmark = pytest.mark.usefixtures("few_words")


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_commands_install_show_use_and_remove_a_pack(cli, sources, home):
    assert cli("knowledge", "install", "conceptnet", *sources.options).code == 0
    listed = json.loads(cli("knowledge", "list", "--json").out)
    assert [pack["name"] for pack in listed] == ["conceptnet-en", "english"]
    assert "conceptnet-en" in cli("knowledge", "list").out
    info = cli("knowledge", "info", "conceptnet-en").out
    assert listed[0]["checksum"] in info and "CC BY-SA 4.0" in info
    using = "--knowledge", "conceptnet-en"
    assert "[poodle] is a kind of [dog]" in cli("knowledge", "lookup", "Poodle", *using).out
    path = json.loads(
        cli("knowledge", "lookup", "aspirin", "--to", "medicine", "--json", *using).out
    )
    assert [edge["end"] for edge in path["edges"]] == ["drug", "medicine"]
    why = cli("explain", "a poodle", "--labels", "animal,medicine", "--json", *using)
    assert json.loads(why.out)["label"] == "animal"
    assert cli("knowledge", "remove", "conceptnet-en").code == 0
    assert not any((home / "packs").iterdir())
    assert "no pack named" in cli("knowledge", "remove", "conceptnet-en").err


def test_dropped_connections_resume_and_give_the_same_pack(sources, server, home):
    server.most_bytes = 200
    served = sources.install(
        assertions=server.serve(sources.assertions), vectors=server.serve(sources.vectors)
    )
    assert served.info.checksum == sources.install(name="local").info.checksum
    starts = [start for name, start in server.requests if name == sources.assertions.name]
    assert starts == list(range(0, sources.assertions.stat().st_size, 200))
    assert not files_in(home / "downloads")


def test_a_failed_download_leaves_no_pack_and_the_next_run_resumes(sources, server):
    address = server.serve(sources.assertions)
    server.most_bytes, server.answers_left = 100, 2
    with pytest.raises(InputError, match=r"answered 503.*again to resume"):
        sources.install(assertions=address)
    assert list(installed_packs()) == ["english"]
    server.most_bytes, server.answers_left = None, 1
    assert "poodle" in sources.install(assertions=address)
    assert server.requests[-1] == (sources.assertions.name, 200)


@pytest.mark.parametrize("change", ["new file", "no ranges", "shorter file"])
def test_a_part_that_cannot_be_continued_starts_again(sources, server, tmp_path, change):
    download = Download(server.serve(sources.assertions), tmp_path)
    server.most_bytes, server.answers_left = 100, 1
    with pytest.raises(InputError):
        download.fetch()
    server.most_bytes, server.answers_left = None, 2
    server.resumes = change != "no ranges"
    if server.resumes:
        server.files[sources.assertions.name] = b"x" * (500 if change == "new file" else 50)
    if change == "shorter file":
        next(tmp_path.glob("*.version")).unlink()
    assert download.fetch().read_bytes() == server.files[sources.assertions.name]


def test_a_complete_part_is_not_fetched_again(sources, server, tmp_path):
    download = Download(server.serve(sources.assertions), tmp_path / "downloads")
    path, content = download.fetch(), sources.assertions.read_bytes()
    path.rename(f"{path}.part")
    assert download.fetch().read_bytes() == content
    assert [start for _, start in server.requests] == [0, len(content)]


def test_a_server_that_always_drops_at_the_same_place_is_given_up(sources, server, tmp_path):
    server.most_bytes, server.resumes = 100, False
    with pytest.raises(InputError, match="failed"):
        Download(server.serve(sources.assertions), tmp_path).fetch()


def test_checksums_are_checked(sources, server, home):
    address = server.serve(sources.assertions)
    with pytest.raises(InputError, match="has the checksum"):
        sources.install(assertions=f"{address}#sha256={'0' * 64}")
    assert not files_in(home / "downloads")
    right = hashlib.sha256(sources.assertions.read_bytes()).hexdigest()
    assert "poodle" in sources.install(assertions=f"{address}#sha256={right}")


def test_a_missing_address_is_named(sources, server):
    with pytest.raises(InputError, match=r"gz\.gone failed: the server answered 404"):
        sources.install(assertions=server.serve(sources.assertions) + ".gone")


def test_a_damaged_download_is_not_kept(sources, server):
    address = server.serve(sources.assertions)
    server.files[sources.assertions.name] = b"<html>Please log in</html>"
    with pytest.raises(InputError, match="not a whole dump"):
        sources.install(assertions=address)
    assert "poodle" in sources.install(assertions=server.serve(sources.assertions))


def test_kept_downloads_serve_the_next_install(sources, server):
    address = server.serve(sources.assertions)
    sources.install(assertions=address, keep_downloads=True)
    sources.install(assertions=address, vectors=sources.multilingual, language="fr")
    assert len(server.requests) == 1


@pytest.mark.parametrize("option", ["assertions", "vectors"])
@pytest.mark.parametrize("packed", [True, False])
def test_a_file_that_is_cut_short_is_refused_and_kept(sources, tmp_path, option, packed):
    content = getattr(sources, option).read_bytes()
    cut = tmp_path / "cut"
    cut.write_bytes((content if packed else gzip.decompress(content))[:-30])
    with pytest.raises(InputError, match=r"cut short|not a whole"):
        sources.install(**{option: cut})
    assert cut.exists() and list(installed_packs()) == ["english"]


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("trouble", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_trouble_while_writing_changes_nothing(sources, home, monkeypatch, trouble, is_first):
    if not is_first:
        sources.install()
    before, write = files_in(home / "packs"), pack_files._write_array

    def fail_late(array, path):
        if path.name == "salience.npy":
            raise trouble
        write(array, path)

    monkeypatch.setattr(pack_files, "_write_array", fail_late)
    with pytest.raises(InputError if isinstance(trouble, OSError) else KeyboardInterrupt):
        sources.install(replace=True)
    assert files_in(home / "packs") == before
    assert (home / "packs" / "conceptnet-en").exists() != is_first


def test_what_a_killed_install_left_is_no_pack_and_is_swept(sources, home):
    left = home / "packs" / "conceptnet-en" / "arrays-dead"
    left.mkdir(parents=True)
    assert list(installed_packs()) == ["english"]
    sources.install()
    assert not left.exists()


def test_of_two_installs_at_once_one_wins(sources):
    with ThreadPoolExecutor(2) as pool:
        errors = [run.exception() for run in [pool.submit(sources.install) for _ in range(2)]]
    assert sorted("already installed" in str(error) for error in errors) == [False, True]
    assert "poodle" in Knowledge.load("conceptnet-en")


def test_an_install_changes_no_other_run(sources, tmp_path, english):
    old = sources.install()
    assert Knowledge.load().info == english.info
    classifier = TopicClassifier(["animal", "medicine"], knowledge="conceptnet-en")
    classifier.save(tmp_path / "model")
    scores = classifier.predict_proba(["a poodle"])
    with pytest.raises(InputError, match="already installed"):
        sources.install()

    new = sources.install(
        name="conceptnet-en", language="fr", vectors=sources.multilingual, replace=True
    )
    assert Knowledge.load("conceptnet-en").info.checksum == new.info.checksum != old.info.checksum
    assert old.path("poodle", "dog")
    saved = load(tmp_path / "model")
    assert (saved.predict_proba(["a poodle"]) == scores).all()
    assert "is not here" in saved.explain("a poodle").note


def test_a_name_never_hides_a_folder(sources, home, tmp_path, monkeypatch):
    sources.install(name="mine")
    shutil.copytree(home / "packs" / "mine", tmp_path / "mine")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="both an installed pack and a folder"):
        Knowledge.load("mine")
    assert "poodle" in Knowledge.load("./mine")


@pytest.mark.parametrize(
    "name", ["english", "English", "", "..", "../x", "a/b", ".hidden", "a+own"]
)
def test_unsafe_names_are_refused(sources, name):
    with pytest.raises(InputError, match="name"):
        sources.install(name=name)
    with pytest.raises(InputError, match="name"):
        remove_pack(name)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"language": "zh"}, "install multilingual --language zh"),
        ({"language": "french"}, "Use one of: ar, bg"),
        ({"language": "de"}, "no edge between two terms of the language 'de'"),
        ({"language": "fr"}, "give the multilingual file"),
        ({"vectors": "org/model"}, "goes after --encoder"),
        ({"wordnet": "dict"}, "needs wordnet among the sources"),
    ],
)
def test_bad_settings_are_named(sources, settings, message):
    with pytest.raises(InputError, match=message):
        sources.install(**settings)


def test_swapped_files_and_unknown_sources_are_named(sources):
    with pytest.raises(InputError, match="Check --assertions"):
        sources.install(assertions=sources.vectors)
    with pytest.raises(InputError, match="Check --vectors"):
        sources.install(vectors=sources.assertions)
    with pytest.raises(InputError, match="no source 'conceptnett'"):
        install_pack("conceptnett", vectors=sources.vectors)


def test_a_home_that_cannot_be_written_is_named(sources, home):
    home.write_text("a file")
    with pytest.raises(InputError, match="set WHYTOPIC_HOME"):
        sources.install()


@pytest.mark.parametrize("library", ["wordfreq", "simplemma"])
def test_a_missing_extra_is_named_before_any_download(library, sources, server, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(ImportError, match=r"whytopic\[packs\]"):
        sources.install(vectors=server.serve(sources.vectors))
    assert not server.requests
