import io
import os
import tarfile

import pytest

from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.walking import Walker
from tests.support.inputs import tarred, write_files, zipped

FILES = {"book/1.jpg": b"one", "book/sivu ä.jpg": b"two", "book/.DS_Store": b"", "__MACOSX/book/._1.jpg": b""}


def walk(tmp_path, name, content=None):
    if content is not None:
        write_files(tmp_path, {name: content})
    (tmp_path / "scratch").mkdir()
    walker = Walker(tmp_path / "scratch")
    return {file.name: file.read(100) for file in walker.walk(tmp_path / name)}, walker.refused


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.zip", zipped(FILES)),
        ("a.tar", tarred(FILES, "w")),
        ("a.TGZ", tarred(FILES)),
        ("a.tar.xz", tarred({"inner.zip": zipped(FILES)}, "w:xz")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_archives(tmp_path, name, content):
    assert walk(tmp_path, name, content) == ({"1.jpg": b"one", "sivu ä.jpg": b"two"}, [])


def test_a_folder_with_a_loop_a_pipe_and_an_old_name(tmp_path):
    folder = write_files(tmp_path / "in", {os.fsdecode(b"\xe4.jpg"): b"one"})
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe.jpg")
    files, refused = walk(tmp_path, "in")
    assert files == {"ä.jpg": b"one"}
    assert [refusal.cause for refusal in refused] == ["it is not a plain file or a folder"]


@pytest.mark.parametrize(("name", "pack"), [("a.zip", zipped), ("a.tgz", tarred)])
def test_member_paths_reach_nothing(tmp_path, name, pack):
    members = {"../out.jpg": b"x", str(tmp_path / "absolute.jpg"): b"x", "good.jpg": b"y"}
    files, refused = walk(tmp_path, name, pack(members))
    assert files == {"good.jpg": b"y"}
    assert ["outside the archive" in refusal.cause for refusal in refused] == [True, True]
    assert sorted(path.name for path in tmp_path.iterdir()) == [name, "scratch"]


def test_a_link_in_an_archive_is_not_followed(tmp_path):
    (tmp_path / "private").write_text("x")
    link = tarfile.TarInfo("1.jpg")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "private")
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        archive.addfile(link)
    files, refused = walk(tmp_path, "a.tar", file.getvalue())
    assert not files
    assert "not followed" in refused[0].cause


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.zip", zipped(FILES)[:-40]), ("a.tgz", tarred(FILES)[:-60]), ("a.tar", tarred(FILES, "w")[:1024])],
    ids=["zip", "tgz", "tar between members"],
)
def test_nothing_is_taken_from_a_cut_off_archive(tmp_path, name, content):
    files, refused = walk(tmp_path, name, content)
    assert not files
    assert "cut off" in refused[0].cause


@pytest.mark.parametrize(("name", "pack"), [("a.zip", zipped), ("a.tgz", tarred)])
@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_MEMBERS", 1, "more than 1 members"),
        ("MAX_UNPACKED_BYTES", 500_000, "more than 0.5 MB"),
        ("RATIO_FREE_BYTES", 1000, "more than 200 times its size"),
    ],
)
def test_limits_refuse_before_unpacking(tmp_path, monkeypatch, name, pack, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    files, refused = walk(tmp_path, name, pack({"1.jpg": b"", "2.jpg": bytes(1_000_000)}))
    assert not files
    assert cause in refused[0].cause
    assert sum(path.stat().st_size for path in (tmp_path / "scratch").iterdir()) == 0


def test_nesting(tmp_path):
    files, refused = walk(tmp_path, "a.zip", zipped({"b.zip": zipped({"c.zip": zipped(FILES)})}))
    assert not files
    assert "more than 2 deep" in refused[0].cause
