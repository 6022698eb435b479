import asyncio
import os

import pytest

from sponda.errors import SpondaError
from sponda.models import load_model
from sponda.models.resources import Resources, available_cores, resources

V1 = "sys/fs/cgroup/cpu,cpuacct"


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {}, 4),
        ("0::/", {"sys/fs/cgroup/cpu.max": "max 100000"}, 4),
        ("0::/", {"sys/fs/cgroup/cpu.max": "250000 100000"}, 2),
        ("0::/", {"sys/fs/cgroup/cpu.max": "20000 100000"}, 1),
        ("0::/pod/app", {"sys/fs/cgroup/pod/app/cpu.max": "max 100000", "sys/fs/cgroup/pod/cpu.max": "3 1"}, 3),
        (
            "4:memory:/x\n3:cpu,cpuacct:/docker/x",
            {f"{V1}/cpu.cfs_quota_us": "200", f"{V1}/cpu.cfs_period_us": "100"},
            2,
        ),
        ("3:cpu,cpuacct:/", {f"{V1}/cpu.cfs_quota_us": "-1", f"{V1}/cpu.cfs_period_us": "100"}, 4),
    ],
)
def test_threads_follow_the_physical_cores_and_the_tightest_quota(tmp_path, monkeypatch, groups, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    twins = {f"sys/devices/system/cpu/cpu{n}/topology/thread_siblings_list": f"{n % 4},{n % 4 + 4}" for n in range(8)}
    for name, text in (twins | files | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert available_cores(tmp_path) == cores


def test_an_argument_beats_its_variable(monkeypatch):
    monkeypatch.setenv("SPONDA_THREADS", "3")
    monkeypatch.setenv("SPONDA_GPU_LAYERS", "20")
    assert resources(gpu_layers=0) == Resources(threads=3, gpu_layers=0)


@pytest.mark.parametrize("given", [{"threads": 0}, {"context": 100}, {"context": 10**9}, {"gpu_layers": True}])
def test_a_value_out_of_range_is_refused_with_the_range(given):
    with pytest.raises(SpondaError, match=rf"{next(iter(given))}: write a whole number from \d+ to \d+"):
        load_model(**given)


def test_a_variable_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv("SPONDA_CONTEXT", "8k")
    with pytest.raises(SpondaError, match=r"SPONDA_CONTEXT: .* not '8k'"):
        load_model()


def test_the_engine_takes_the_context_and_says_when_it_has_no_gpu(small_model, capsys, monkeypatch):
    monkeypatch.setattr("sponda.models.embedded.has_gpu", lambda: False)
    model = load_model(small_model.name, offline=True, threads=1, context=1024, gpu_layers=5)
    assert asyncio.run(model.capabilities()).context == 1024
    assert "finds no GPU" in capsys.readouterr().err
