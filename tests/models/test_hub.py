import pytest

from sponda.models.hub import HubError, HubRefusal, look_up
from sponda.models.spec import HubSpec

SPEC = HubSpec("acme/chat")
WEIGHTS = b"w" * 2_000_000


@pytest.fixture(autouse=True)
def commit(hub):
    return hub.publish(SPEC.repo, {"chat.gguf": WEIGHTS})


def download():
    return (look_up(SPEC).download(["chat.gguf"]) / "chat.gguf").read_bytes()


@pytest.mark.parametrize("lists_sizes", [True, False])
def test_a_download_is_announced_once_with_its_size_on_stderr(hub, capfd, lists_sizes):
    hub.lists_sizes = lists_sizes
    assert download() == download() == WEIGHTS
    out, err = capfd.readouterr()
    assert out == ""
    assert err.count("Downloading") == err.count("Downloading acme/chat (2 MB)\n") == 1


@pytest.mark.parametrize("status", [401, 403, 404])
@pytest.mark.parametrize("refused", ["status", "file_status"])
def test_a_refusal_of_the_repository_or_of_a_file_gives_its_status(hub, refused, status):
    setattr(hub, refused, status)
    with pytest.raises(HubRefusal, match=rf"refuses .*hf:acme/chat \(HTTP {status}\)"):
        download()


@pytest.mark.parametrize(
    ("fault", "value", "cause"),
    [
        ("status", 503, "HTTP 503"),
        ("file_status", 500, "HTTP 500"),
        ("status", 200, "hf:acme/chat"),
        ("cuts_files", True, "chat.gguf"),
        ("garbles_files", True, "checksum"),
    ],
)
def test_a_broken_download_is_one_line_and_the_next_attempt_works(hub, monkeypatch, fault, value, cause):
    logged = []
    monkeypatch.setattr("logging.Logger.callHandlers", lambda logger, record: logged.append(record))
    setattr(hub, fault, value)
    with pytest.raises(HubError, match=f"cannot download .*{cause}") as caught:
        download()
    assert not isinstance(caught.value, HubRefusal)
    assert "\n" not in str(caught.value)
    assert logged == []

    setattr(hub, fault, None)
    assert download() == WEIGHTS


def test_a_hub_that_hangs_up_is_not_a_refusal(hub):
    hub.verify_request = lambda request, address: False
    with pytest.raises(HubError, match="cannot download hf:acme/chat"):
        download()


def test_another_commit_is_not_taken_for_the_pinned_one(hub, commit):
    hub.ignores_revisions = True
    with pytest.raises(HubError, match=f"serves commit {commit} instead"):
        look_up(HubSpec(SPEC.repo, revision="0" * 40))
