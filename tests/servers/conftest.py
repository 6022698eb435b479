"""Real Ollama and llama-server on loopback ports, and the embedded engine, all with SmolLM2-135M-Instruct.

Each server has the model twice: `plain` with its own chat template, and `tools` with one that prints tools.
Everything runs on one thread, because several wait for each other when the machine is busy.
"""

import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
import servers_running

from sponda.models import embedded, load_model
from sponda.models.files import fetch_model
from sponda.models.spec import parse_spec

HERE = Path(__file__).parent
PREFIXES = {"ollama": "ollama", "llama-server": "openai"}


@pytest.fixture(scope="session")
def weights():
    return fetch_model(parse_spec("hf:HuggingFaceTB/SmolLM2-135M-Instruct"), offline=False).path


@pytest.fixture(scope="module", autouse=True)
def isolated(weights, tmp_path_factory):
    """No key of the user's is sent, and nothing learned about a test's server is kept."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPONDA_CACHE", str(tmp_path_factory.mktemp("cache")))
        for name in ("SPONDA_MODEL_KEY", "OPENAI_API_KEY", "OLLAMA_API_KEY", "SPONDA_MODEL_URL"):
            patch.delenv(name, raising=False)
        patch.setattr(embedded, "available_cores", lambda: 1)
        yield


@pytest.fixture(scope="session")
def start(weights, tmp_path_factory):
    """A context manager for a new server of the model `name`. Skips the test where the program is absent."""

    def start(program, name="plain", *flags, port=0):
        if not shutil.which(program):
            pytest.skip(f"{program} is not on PATH; .ci/run installs it")
        folder = tmp_path_factory.mktemp(program)
        if program == "ollama":
            modelfile = f'FROM "{weights}"\nPARAMETER num_thread 1\n'
            if name == "tools":
                modelfile += f'TEMPLATE """{(HERE / "tools.gotmpl").read_text()}"""\n'
            return servers_running.ollama(folder, {name: modelfile}, port)
        flags += ("--threads", 1, "--parallel", 1, "--ctx-size", 4096, "--no-warmup", "--metrics")
        if name == "tools":
            flags += ("--chat-template-file", HERE / "tools.jinja")
        return servers_running.llama_server(folder, weights, name, *flags, port=port)

    return start


@pytest.fixture(scope="module")
def shared(start):
    """The server that a module's tests share, started on first use."""
    with ExitStack() as stack:
        yield cache(lambda program, name: stack.enter_context(start(program, name)))


@pytest.fixture(scope="module", params=[*PREFIXES])
def program(request):
    return request.param


@pytest.fixture(scope="session")
def connect():
    return lambda program, name, url: load_model(f"{PREFIXES[program]}:{name}", url=url)


@pytest.fixture(scope="module", params=[*PREFIXES, "embedded"])
def model(request, isolated, weights, shared, connect):
    if request.param == "embedded":
        return load_model(str(weights))
    return connect(request.param, "plain", shared(request.param, "plain").url)


@pytest.fixture(scope="module")
def calling_model(program, isolated, shared, connect):
    return connect(program, "tools", shared(program, "tools").url)
