import numpy as np
import pytest

from sponda import SpondaError, Toolkit
from sponda.models.encoder import shared_encoder
from sponda.routing import intent_training
from sponda.routing.intent_training import fingerprint, load, save, train, trained
from sponda.routing.intents import IntentRouter
from sponda.routing.network import averaged, fit, spelling
from sponda.understand.classifier import LONGEST

THINGS = ("lamp", "fan", "heater", "radio", "oven", "kettle")


def house():
    def status():
        """Whether a device is on."""

    def switch_on():
        """Switch a device on."""

    def unplug():
        """Unplug a device."""

    kit = Toolkit()
    kit.add(status, examples=[f"is the {each} running right now?" for each in THINGS])
    kit.add(switch_on, writes=True, examples=[f"switch on the {each}" for each in THINGS])
    kit.add(unplug, writes=True, examples=[f"unplug my {each}" for each in THINGS])
    kit.group("look", [status])
    kit.group("control", [switch_on, unplug])
    kit.routing.examples = {
        "chat": [f"who invented the {each}?" for each in THINGS],
        "proceed": ["ok, do it", "go ahead", "yes, do that", "do it"],
        "again": ["now the other one", "the other one too", "same for the next one", "and the other one"],
    }
    return kit


@pytest.fixture(scope="module")
def learned():
    return train(house(), shared_encoder())


@pytest.fixture
def trainings(learned, tmp_path, monkeypatch):
    """The toolkits that had to be trained, with an empty cache."""
    seen = []
    monkeypatch.setattr(intent_training, "cache_path", (tmp_path / "cache").joinpath)
    monkeypatch.setattr(intent_training, "train", lambda kit, encoder: seen.append(kit) or learned)
    return seen


@pytest.fixture
def router(trainings):
    return IntentRouter(house(), shared_encoder())


@pytest.mark.parametrize(
    ("text", "group", "tool"),
    [
        ("is the toaster running right now?", "look", "status"),
        ("switch on the toaster", "control", "switch_on"),
        ("unplug my toaster", "control", "unplug"),
    ],
)
def test_a_new_request_opens_its_group_with_the_likeliest_tool(router, text, group, tool):
    intent = router.read(text)
    assert (intent.group, intent.tools, intent.ranking[0], intent.follows) == (group, (tool,), tool, "")
    assert intent.opens and not intent.doubtful


@pytest.mark.parametrize(
    ("text", "follows"), [("who invented the toaster?", ""), ("ok, go ahead", "proceed"), ("the other one", "again")]
)
def test_a_chat_or_a_follow_up_opens_nothing_by_itself(router, text, follows):
    intent = router.read(text)
    assert (intent.opens, intent.follows, intent.confidence) == (False, follows, 1 - intent.acts)


def test_a_forced_group_is_certain_and_the_text_still_picks_its_tool(router):
    assert router.read("unplug my fan", "control").tools == ("unplug",)
    forced = router.read("who invented the fan?", "look")
    assert (forced.acts, forced.group, forced.tools) == (1, "look", ("status",))
    assert router.read("unplug my fan", "chat").acts == 0
    with pytest.raises(SpondaError, match="control"):
        router.read("unplug my fan", "contrl")


def test_the_mask_is_what_gets_classified(trainings):
    kit = house()
    kit.routing.mask = lambda text: text.replace("zap", "unplug my")
    router = IntentRouter(kit, shared_encoder())
    assert router.read("zap fan") == router.read("unplug my fan")


@pytest.mark.parametrize("text", ["?!", "🙂", "fan " * 1000])
def test_any_text_gets_odds(router, text):
    assert 0 <= router.read(text).acts <= 1


def test_training_is_done_once_until_the_examples_change(trainings):
    kit = house()
    trained(kit, shared_encoder())
    trained(kit, shared_encoder())
    assert len(trainings) == 1
    kit.routing.examples["chat"].append("hello")
    trained(kit, shared_encoder())
    assert len(trainings) == 2


@pytest.mark.parametrize("fits", [True, False])
def test_shipped_weights_are_used_only_for_their_own_examples(trainings, learned, tmp_path, fits):
    kit = house()
    kit.routing.weights = tmp_path / "weights.npz"
    save(learned, kit.routing.weights, fingerprint(kit) if fits else "other")
    trained(kit, shared_encoder())
    assert trainings == ([] if fits else [kit])


@pytest.mark.parametrize("length", [0, 3, 5000])
def test_cut_short_weights_are_replaced(trainings, tmp_path, length):
    trained(house(), shared_encoder())
    (stored,) = tmp_path.rglob("*.npz")
    stored.write_bytes(stored.read_bytes()[:length])
    trained(house(), shared_encoder())
    trained(house(), shared_encoder())
    assert len(trainings) == 2


def test_stored_weights_come_back(learned, tmp_path):
    save(learned, tmp_path / "weights.npz", "source")
    back = load(tmp_path / "weights.npz", "source")
    assert (back.labels, back.doubtful) == (learned.labels, learned.doubtful)
    assert np.allclose(back.network.out, learned.network.out, atol=0.01)


def test_a_toolkit_with_no_chat_examples_is_told_so(trainings):
    kit = house()
    del kit.routing.examples["chat"]
    with pytest.raises(SpondaError, match="chat"):
        IntentRouter(kit, shared_encoder())


def test_a_tool_in_no_group_is_named(trainings):
    kit = house()
    del kit.groups["look"]
    with pytest.raises(SpondaError, match="status is in no group"):
        IntentRouter(kit, shared_encoder())


def test_spelling_ignores_case_accents_numbers_and_a_long_tail_but_not_a_question_mark():
    def buckets(text):
        return spelling(text)[0].tolist()

    assert buckets("Perché 12") == buckets("perche 7") != buckets("perche 7?")
    assert buckets("a " * LONGEST + "tail") == buckets("a " * LONGEST)


def test_the_network_learns_from_spelling_alone_and_the_same_each_time():
    rows, vectors = [spelling("open the door"), spelling("what is a door?")], np.ones((2, 4), dtype=np.float32)
    first, second = (fit(rows, vectors, np.arange(2), 2, np.repeat(np.arange(2), 100)) for _ in range(2))
    assert [first.scores(row, vectors[0]).argmax() for row in rows] == [0, 1]
    assert np.array_equal(first.out, second.out)


def test_an_average_of_networks_gives_the_mean_of_their_scores():
    rows, vectors = [spelling("open the door"), spelling("what is a door?")], np.eye(2, dtype=np.float32)
    networks = [fit(rows, vectors, np.arange(2), 2, np.arange(2), seed) for seed in range(2)]
    first, second = (each.scores(rows[0], vectors[0]) for each in networks)
    assert not np.allclose(first, second)
    assert np.allclose(averaged(networks).scores(rows[0], vectors[0]), (first + second) / 2, atol=1e-5)
