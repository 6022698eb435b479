import asyncio
import shutil
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from sponda import SpondaError, Toolkit
from sponda.tools.settings import CatalogueSettings, FieldSettings, ToolSettings

SAMPLE = Path(__file__).with_name("samples") / "version-1"
HEAD = 'version = 1\n[sources.fleet]\npython = "fleet.py:TOOLS"\n'


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads a text, or bytes, as `kit.toml` beside the sample's files."""
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def loaded(text, **options):
        Path("kit.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return Toolkit.load("kit.toml", **options)

    return loaded


def refusal(load, text, **options):
    with pytest.raises(SpondaError) as raised:
        load(text, **options)
    return str(raised.value)


def test_the_stored_file_of_version_1_answers_from_any_folder(agent):
    kit = Toolkit.load(SAMPLE / "fleet.toml")
    answer = agent(kit).ask("What were the emissions of Blue Transit's trips yesterday?")
    assert answer.text.endswith("emissions 1 call(s), 8.5 kg.")
    assert sys.modules["_toolkit_fleet"].calls == [("V-1", "2025-03-11", "2025-03-11", "km")]
    assert "sold" in agent(kit).ask("List the trips of Red Ducato yesterday").text


def test_the_stored_file_of_version_1_keeps_its_meaning():
    kit = Toolkit.load(SAMPLE / "fleet.toml")
    trips = kit.tools["get_trips"]
    assert list(kit.tools) == ["get_trips", "lock_van", "garage.prices"]
    assert (trips.settings.window, trips.settings.over) == (timedelta(31), (timedelta(hours=12), timedelta(minutes=90)))
    assert (trips.required, trips.enums) == (["van", "start", "end"], {"units": ["km", "mi"]})
    assert trips.description.endswith("with their length.")
    assert kit.tools["lock_van"].settings.writes
    assert kit.previews["lock_van"]("V-1") == "lock V-1"
    assert (list(kit.catalogues), kit.about("dist").unit) == (["depot", "van"], "km")
    assert kit.vision_model == "ollama:gemma3:4b"


def test_a_file_adds_terms_and_readings_to_those_of_its_python_source(load):
    Path("own.py").write_text(
        "from sponda import Toolkit\nKIT = Toolkit()\nKIT.term('long', 'a')\nKIT.term('short', 'b')\n"
        "KIT.readings['Why?'] = 'c'"
    )
    kit = load(f'{HEAD}[sources.own]\npython = "own.py:KIT"\n[terms]\nlong = "d"\n[readings]\n"How far?" = "e"')
    assert (kit.terms, kit.readings) == ({"long": "d", "short": "b"}, {"Why?": "c", "How far?": "e"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[terms]\nlong = 5", 'terms."long": write words in quotes'),
        ("[terms]\n'?' = 'km over 5'", 'terms."?": give a phrase'),
        ("[[terms]]\nlong = 'km over 5'", "terms: write a table"),
        ("[readings]\n'How far?' = ' '", 'readings."How far?": write words in quotes'),
        ("[tools.get_trips]\nlinks = { van = 'id' }", "tools.get_trips.links.van: name a tool and its field"),
        ("[tools.get_trips]\nlinks = { van = 'get_trip.id' }", "get_trip: no such tool. Did you mean get_trips?"),
    ],
)
def test_a_bad_term_reading_or_link_is_refused_at_its_key(load, text, cause):
    assert cause in refusal(load, HEAD + text)


def test_a_file_declares_groups_fillers_and_routing(load):
    kit = load(
        HEAD + '[groups]\nvans = ["get_trips", "lock_van"]\n[fillers]\nlock_van = "fleet.py:locking"\n'
        '[routing]\nexamples.chat = ["Hello"]\nmask = "string:capwords"\nweights = "w.npz"'
    )
    assert (kit.groups, list(kit.fillers)) == ({"vans": ("get_trips", "lock_van")}, ["lock_van"])
    assert (kit.routing.examples, kit.routing.mask("a b")) == ({"chat": ["Hello"]}, "A B")
    assert kit.routing.weights == Path("w.npz").absolute()


def test_a_file_has_a_key_for_all_that_a_toolkit_holds(load):
    known = refusal(load, "version = 1\nzzz = 1")
    assert [name for name in vars(Toolkit()) if name not in known] == []


def test_a_python_toolkit_is_built_on_and_left_unchanged(load):
    Path("ready_kit.py").write_text(
        "from sponda import Toolkit\ndef f(van: str): ...\nkit = Toolkit([f])\nkit.validator('van')(str.upper)"
    )
    text = 'version = 1\nsources.a.python = "ready_kit:kit"\nvalidators.van = "fleet.py:on_the_road"'
    assert [len(load(text).validators["van"]) for _ in range(2)] == [2, 2]
    del sys.modules["ready_kit"]


def test_a_name_in_two_sources_gets_the_name_of_each(load):
    kit = load('version = 1\nsources.a.tools = "planned.json"\nsources.b.tools = "planned.json"')
    assert list(kit.tools) == ["a_garage.prices", "b_garage.prices"]


def test_an_argument_beats_the_default_from_the_file(load):
    tool = load(HEAD + "[tools.get_trips.parameters]\nunits.default = 'km'\nend.default = 2025-01-02").tools[
        "get_trips"
    ]
    asyncio.run(tool.run({"van": "V-1", "start": "2025-01-01", "units": "mi"}))
    assert sys.modules["_toolkit_fleet"].calls == [("V-1", "2025-01-01", "2025-01-02", "mi")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[tools.get_trps]", "tools.get_trps: no such tool. Did you mean get_trips?"),
        ("[tool.get_trips]", "tool: no such key. Did you mean tools?"),
        ("[tools.get_trips]\nWindow = '7d'", "tools.get_trips.Window: no such key. Did you mean window?"),
        ("[tools.get_trips]\nwindow = 7", "tools.get_trips.window: write a length, such as"),
        ("[tools.get_trips]\nwindow = '1m'", "tools.get_trips.window: write a length, such as"),
        ("[tools.get_trips]\nexamples = 'one'", "tools.get_trips.examples: write a list"),
        ("[tools.get_trips]\ncodes.kind = 3", "tools.get_trips.codes.kind: write a table"),
        ("[tools.get_trips]\nprefer = 'soon'", "tools.get_trips.prefer: Input should be 'past'"),
        ("[tools.get_trips]\nperiod = ['strat']", "tools.get_trips: no such parameter: strat. Did you mean start?"),
        ("[tools.get_trips]\nsuppliers.van = ['lock']", "tools.get_trips.suppliers.van: lock: no such tool."),
        ("[tools.get_trips.parameters.vann]", "tools.get_trips.parameters.vann: no such parameter. Did you mean van?"),
        ("[tools.get_trips.parameters.van]\npattern = '('", "tools.get_trips.parameters.van.pattern: not a regular"),
        ("[tools.get_trips.parameters.van]\nenum = ['a']\ndefault = 'b'", "tools.get_trips.parameters.van.default: "),
        ("[[tools]]", "tools: write a table"),
        ("[fields.dist]\nunits = 'km'", "fields.dist.units: no such key. Did you mean unit?"),
        ("[catalogues.van]", "catalogues.van.source: give a tool's name"),
        ("[catalogues.van]\nsource = 'absent.csv'", "catalogues.van.source: no such file"),
        ("[catalogues.van]\nsource = 'get_trip'", "catalogues.van.source: no such tool. Did you mean get_trips?"),
        ("[catalogues.van]\nsource = []\nparent = 'van'", "catalogues.van: it is its own ancestor."),
        ("[catalogues.van]\nsource = []\nparent = 'yard'", "catalogues.van: no such parent catalogue: yard."),
        ("[validators]\nvna = 'fleet.py:locking'", "validators.vna: no such parameter. Did you mean van?"),
        ("[validators]\nvan = 'fleet.py:lockin'", "validators.van: fleet.py: no such name: lockin. Did you mean"),
        ("[enrichers]\nget_trips = 'emissions'", "enrichers.get_trips: name the code as module:name"),
        ("[groups]\nvans = ['get_trips']", "groups: lock_van is in no group."),
        ("[sources.b]\nopenapi = 'a'\nmcp = 'b'", "sources.b: give exactly one of the keys"),
        ("[sources.b]\nmcp = 'b'\nread = []", "sources.b.read: no such key. Did you mean reads?"),
        ("[sources.b]\nopenapi = 'a'\npaging.x.stile = 'page'", "sources.b.paging.x.stile: no such key. Did you mean"),
        ("[fields.a]\nlabel = “b”", "not valid TOML: Invalid value (at line 5, column 9). Use straight quotes"),
        ("a = " + "[" * 5000 + "]" * 5000, "nested more than 64 levels deep"),
    ],
    ids=lambda value: value[:40],
)
def test_an_error_gives_the_place_and_the_fix(load, text, message):
    assert refusal(load, HEAD + text).startswith(f"kit.toml: {message}")


def test_a_newer_version_is_refused_before_its_unknown_keys(load):
    assert refusal(load, "version = 2\nnovel = 1").endswith("is version 2; this Sponda reads 1. Upgrade Sponda.")


@pytest.mark.parametrize("text", ["", "version = '1'", "version = true", "[sources.a]\nversion = 1"])
def test_a_file_must_state_its_version(load, text):
    assert refusal(load, text).endswith("start the file with the line: version = 1")


def test_a_base_url_that_no_source_takes_is_refused(load):
    assert "--base-url cannot apply" in refusal(load, HEAD, base_url="http://127.0.0.1:1")


@pytest.mark.parametrize(
    "keys",
    [
        "openapi = 'a.json'\ntoken = 's3cret'",
        "openapi = 'a.json'\nbearer_env = 'sk-s3cret'",
        "openapi = 'a.json'\nbase_url = 'http://ada:s3cret@127.0.0.1:1'",
        "openapi = 'http://127.0.0.1:1/a.json?api_key=s3cret'",
        "openapi = 'a.json'\n[tools.x.parameters.apiKey]\ndefault = 's3cret'",
        "mcp = 'http://127.0.0.1:1'\nheaders.Authorization = 'Bearer s3cret'",
        "mcp = 'absent-server'\nenv.GITHUB_TOKEN = 's3cret'",
        "mcp = ['absent-server', '--password', 's3cret']",
        "mcp = 'absent-server --api-key=s3cret'",
    ],
)
def test_a_credential_is_refused_and_not_repeated(load, keys):
    message = refusal(load, f"version = 1\n[sources.a]\n{keys}")
    assert "looks like a credential" in message
    assert "s3cret" not in message


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_file_is_read_as_editors_save_it(load, encoding, end):
    text = (HEAD + "[fields.dist]\nlabel = 'città'\n").replace("\n", end)
    assert load(text.encode(encoding)).about("dist").label == "città"


def test_another_encoding_is_named_as_the_cause(load):
    assert refusal(load, (HEAD + "# città").encode("cp1252")) == "kit.toml: not UTF-8 text. Save it as UTF-8."


TABLES = {
    "tools.get_trips": [*ToolSettings.model_fields, "description", "parameters"],
    "tools.get_trips.parameters.van": ["enum", "default", "required", "type", "pattern", "items"],
    "fields.dist": [*FieldSettings.model_fields],
    "catalogues.van": [*CatalogueSettings.model_fields, "source"],
    "routing": ["examples", "mask", "weights"],
    **dict.fromkeys(("terms", "readings"), ("overdue", "''", "'?'")),
    **dict.fromkeys(("validators", "enrichers", "groups", "previews"), ("van", "get_trips")),
}
VALUES = st.recursive(
    st.sampled_from(["1", "-1", "true", "''", "'van'", "'P1D'", "'9e99d'", "inf", "2025-01-01", "'a:b'"]),
    lambda inner: st.lists(inner, max_size=2).map(lambda it: f"[{', '.join(it)}]") | inner.map("{{ van = {} }}".format),
    max_leaves=4,
)


@seed(1)
@settings(max_examples=300, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from([(table, key) for table, keys in TABLES.items() for key in keys]), VALUES)
def test_any_value_loads_or_is_refused_at_its_table(load, place, value):
    message = f"kit.toml: {place[0]}"
    try:
        load(f"{HEAD}[{place[0]}]\n{place[1]} = {value}")
    except SpondaError as error:
        message = str(error)
    assert message.startswith(f"kit.toml: {place[0]}")
    assert "\n" not in message
