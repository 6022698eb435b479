"""Downloads and conversions that are killed, run out of space, or race for one cache."""

import signal
import threading
from pathlib import Path

import pytest

from sponda.models.convert.llama import convert_llama

PULL = ("pull", "--model", "hf:acme/tiny")


@pytest.fixture
def cache(sponda, new_cache):
    sponda.env["SPONDA_CACHE"] = new_cache()
    return sponda.env["SPONDA_CACHE"]


@pytest.fixture
def weights(hub, seeded, cache):
    data = seeded.randbytes(300_000)
    hub.publish("acme/tiny", {"tiny-Q4_0.gguf": data})
    return data


@pytest.fixture
def converted(hub, checkpoint, tmp_path, cache):
    hub.publish("acme/tiny", {path.name: path.read_bytes() for path in checkpoint.iterdir()})
    convert_llama(checkpoint, tmp_path / "expected.gguf", "acme/tiny", "Q4_0")
    return (tmp_path / "expected.gguf").read_bytes()


def pulled(ran):
    assert ran.status == 0, ran.err
    return Path(ran.out.splitlines()[0]).read_bytes()


def test_a_download_that_is_killed_or_fills_the_disk_is_never_used(sponda, weights, seeded):
    assert sponda(*PULL, disk=seeded.randrange(10_000, len(weights)), dies=True).status == -signal.SIGKILL
    assert "not in the cache" in sponda(*PULL, "--offline").err
    full = sponda(*PULL, disk=seeded.randrange(10_000, len(weights)))
    assert full.status == 1
    assert "File too large" in full.err.splitlines()[-1]
    assert pulled(sponda(*PULL)) == weights


def test_a_conversion_that_is_killed_or_fills_the_disk_is_never_used(sponda, converted, cache, seeded):
    assert sponda(*PULL, dies_renaming="Q4_0.gguf").status == -signal.SIGKILL
    assert sponda(*PULL, disk=seeded.randrange(500, len(converted)), dies=True).status == -signal.SIGKILL
    full = sponda(*PULL, disk=len(converted) - 100)
    assert full.status == 1
    assert "Free some space" in full.err
    assert not [*cache.rglob("*.gguf"), *cache.rglob("*.partial")]
    assert pulled(sponda(*PULL)) == converted


def test_two_pulls_at_once_convert_once(sponda, converted, hub):
    both, usual = threading.Barrier(2, timeout=60), hub.RequestHandlerClass

    class Together(usual):
        def send_listing(self, *details):
            both.wait()
            super().send_listing(*details)

    hub.RequestHandlerClass = Together
    runs = [sponda.finish(child) for child in [sponda.start(*PULL), sponda.start(*PULL)]]
    assert [pulled(ran) for ran in runs] == [converted, converted]
    assert sum("This is done once" in ran.err for ran in runs) == 1


def test_two_questions_at_once_share_an_empty_cache_and_a_full_disk_costs_only_the_saving(sponda, shop, cache):
    api = shop(lambda request: request.reply({"items": [{"id": "O-1"}, {"id": "O-2"}], "has_more": False}))
    ask = ("ask", "How many orders are there?", *api.flags)
    full = sponda(*ask, disk=0)
    assert "will not be saved" in full.err
    runs = [sponda.finish(child) for child in [sponda.start(*ask), sponda.start(*ask)]]
    assert [(ran.status, ran.out, ran.err) for ran in runs] == [(0, full.out, "")] * 2
    assert (full.status, " 2" in full.out) == (0, True)
    assert list(cache.rglob("*.f32"))
    assert not list(cache.rglob("*.partial"))
