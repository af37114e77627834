import gzip
import io
import tarfile
import zipfile

import pytest

from app.domain import limits
from app.domain.errors import TooLarge
from app.domain.options import ImportOptions
from app.importers.reading import Reading
from app.importers.unpack import files_under, unpack
from tests.importers.harness_logs import GROUP, INSPECT_LOG, only_run, zipped, zipped_in_frames
from tests.reading import read

FILLER = bytes(24 * limits.MEGABYTE)


@pytest.fixture
def opened(tmp_path):
    def open_all(*paths):
        reading, scratch = Reading(), tmp_path / "scratch"
        scratch.mkdir(exist_ok=True)
        files = unpack(files_under(paths), scratch, reading)
        return {file.name: file.location.read_bytes() for file in files}, [each.message for each in reading.notices]

    return open_all


def tarred(path, members, mode="w:gz"):
    with tarfile.open(path, mode) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname = tarfile.SYMTYPE, content
            else:
                member.size = len(content)
            archive.addfile(member, io.BytesIO(content) if member.size else None)
    return path


def gzipped(path, content, level=9):
    path.write_bytes(gzip.compress(content, level))
    return path


@pytest.mark.parametrize("pack", [zipped, tarred, lambda path, members: tarred(path, members, "w")])
def test_an_archive_under_any_name_gives_the_run_of_its_folder(tmp_path, pack):
    members = {f"run/{path.name}.gz": gzip.compress(path.read_bytes()) for path in GROUP.iterdir()}
    members |= {"__MACOSX/run/._results.json": b"\0", "run/.DS_Store": b"\0"}
    prepared = read(pack(tmp_path / "download", members))
    assert [data.run.id for data in prepared.runs] == [only_run(GROUP).run.id]
    assert prepared.notices == []


def test_logs_and_workbooks_stay_whole(tmp_path, opened):
    workbook = zipped(tmp_path / "w", {"[Content_Types].xml": b"", "xl/workbook.xml": b""}).read_bytes()
    members = {"log.zip": INSPECT_LOG.read_bytes(), "scores.xlsx": workbook}
    files, _notices = opened(zipped(tmp_path / "a.zip", members))
    assert files == {f"a.zip/{name}": content for name, content in members.items()}


def test_a_member_path_is_only_a_label(tmp_path, opened):
    members = {"../out.txt": b"1", f"{tmp_path}/rooted.txt": b"2"}
    files, _notices = opened(zipped(tmp_path / "a.zip", members), tarred(tmp_path / "a.tgz", members))
    assert files["a.zip/out.txt"] == files["a.tgz/out.txt"] == b"1"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.tgz", "a.zip", "scratch"]


def test_links_are_listed_as_skipped(tmp_path, opened):
    (tmp_path / "private").write_text("private")
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/link").symlink_to(tmp_path / "private")
    (tmp_path / "folder/loop").symlink_to(tmp_path)
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    archives = zipped(tmp_path / "a.zip", [(link, "../private")]), tarred(tmp_path / "a.tgz", {"link": "../private"})
    files, notices = opened(tmp_path / "folder", *archives)
    assert files == {}
    assert sum("It is a link" in notice for notice in notices) == 4


@pytest.mark.parametrize("encoding", ["cp949", "utf-8"])
def test_korean_member_names_are_readable_without_the_unicode_flag(tmp_path, opened, encoding):
    name = "결과\\점수.csv".encode(encoding)
    path = zipped(tmp_path / "a.zip", {"x" * len(name): b"1"})
    path.write_bytes(path.read_bytes().replace(b"x" * len(name), name))
    assert opened(path)[0] == {"a.zip/결과/점수.csv": b"1"}


@pytest.mark.parametrize("pack", [zipped, tarred, lambda path, members: gzipped(path, members["a"])])
def test_a_broken_archive_is_skipped_and_the_rest_is_read(tmp_path, pack):
    path = pack(tmp_path / "broken", {"a": INSPECT_LOG.read_bytes()})
    path.write_bytes(path.read_bytes()[:5000])
    prepared = read(path, GROUP)
    assert len(prepared.runs) == 1
    assert [notice.params["file"] for notice in prepared.notices if "damaged" in notice.message] == ["broken"]


def test_archives_nest_up_to_the_limit(tmp_path, opened):
    content = b"1"
    for _level in range(limits.ARCHIVE_NESTING):
        content = zipped(tmp_path / "a.zip", {"inner": content}).read_bytes()
    assert list(opened(tmp_path / "a.zip")[0].values()) == [b"1"]
    with pytest.raises(TooLarge, match="nested"):
        opened(zipped(tmp_path / "b.zip", {"inner": content}))


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize(("limit", "highest"), [("FILES", 6), ("UNPACKED_BYTES", 60_000)])
def test_limits_hold_for_the_import_as_a_whole(tmp_path, opened, monkeypatch, pack, limit, highest):
    archives = [pack(tmp_path / name, dict.fromkeys("abc", b"x" * 10_000)) for name in "xy"]
    monkeypatch.setattr(limits, limit, highest)
    assert len(opened(*archives)[0]) == 6
    monkeypatch.setattr(limits, limit, highest - 1)
    with pytest.raises(TooLarge):
        opened(*archives)


@pytest.mark.parametrize(
    "pack",
    [
        lambda path: zipped(path, {"a": FILLER}),
        lambda path: tarred(path, {"a": FILLER}),
        lambda path: gzipped(path, b"[]" * (len(FILLER) // 2)),
        lambda path: gzipped(path, FILLER, level=1),
        lambda path: zipped_in_frames(path, {"_journal/start.json": b"{}", "header.json": FILLER}, len(FILLER)),
    ],
)
def test_a_compression_bomb_is_refused(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "EXPANSION_FREE_BYTES", limits.MEGABYTE)
    with pytest.raises(TooLarge, match="no real results"):
        read(pack(tmp_path / "bomb"))


def test_a_loosely_packed_bomb_is_refused_before_most_of_it_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_FREE_BYTES", limits.MEGABYTE)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 20 * limits.MEGABYTE)
    bomb, scratch = gzipped(tmp_path / "a.csv.gz", b"model-1,q1,1\n" * 2_000_000, level=1), tmp_path / "scratch"
    scratch.mkdir()
    with pytest.raises(TooLarge, match="more than 20 MB"):
        unpack(files_under([bomb]), scratch, Reading(ImportOptions()))
    assert sum(file.stat().st_size for file in scratch.iterdir()) <= 2 * limits.MEGABYTE
