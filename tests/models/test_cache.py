from concurrent.futures import ThreadPoolExecutor

import pytest

from sponda.errors import SpondaError
from sponda.models import cache_dir
from sponda.models.cache import LAYOUT, cache_path, write_once


def test_the_environment_moves_the_cache_and_files_go_under_its_layout_version(cache):
    assert cache_dir() == cache
    assert cache_path("a", "b") == cache / LAYOUT / "a" / "b"


def test_a_file_appears_only_when_it_is_whole(tmp_path):
    def write(target):
        target.write_text("whole")
        assert not (tmp_path / "file").exists()

    assert write_once(tmp_path / "file", write).read_text() == "whole"


def test_an_interrupted_write_leaves_no_content(tmp_path):
    def write(target):
        target.write_text("half")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_once(tmp_path / "file", write)
    assert not [path for path in tmp_path.iterdir() if path.suffix != ".lock"]


def test_what_a_killed_process_left_is_replaced(tmp_path):
    (tmp_path / "file.partial").write_text("half")
    assert write_once(tmp_path / "file", lambda target: target.write_text("whole")).read_text() == "whole"
    assert not (tmp_path / "file.partial").exists()


def test_of_several_writers_one_writes(tmp_path):
    writes = []

    def write(target):
        writes.append(target.write_text("whole"))

    with ThreadPoolExecutor(4) as pool:
        texts = set(pool.map(lambda _: write_once(tmp_path / "file", write).read_text(), range(4)))
    assert (texts, len(writes)) == ({"whole"}, 1)


def test_a_cache_that_cannot_be_written_names_the_way_out(tmp_path):
    (tmp_path / "not-a-folder").touch()
    with pytest.raises(SpondaError, match=r"cannot write .*SPONDA_CACHE"):
        write_once(tmp_path / "not-a-folder" / "file", lambda target: target.touch())
