import asyncio
from types import SimpleNamespace

import pytest

from sponda import Toolkit
from sponda.catalogues import store as store_module
from sponda.catalogues.store import CatalogueStore


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(seconds=0)
    monkeypatch.setattr(store_module, "time", SimpleNamespace(monotonic=lambda: clock.seconds))
    return clock


@pytest.fixture
def api(clock):
    api = SimpleNamespace(vans=[{"code": "V-1", "name": "Blue Transit"}], down=False, listed=0, takes=0)

    def list_vans():
        """List the vans."""
        api.listed += 1
        clock.seconds += api.takes
        if api.down:
            raise ConnectionError
        return {"vans": api.vans}

    def get_fuel(van: str):
        """Current fuel level of a van."""
        return {"litres": 40}

    api.kit = Toolkit([list_vans])
    api.kit.add(get_fuel, examples=["What is the fuel level of V-1?"])
    api.kit.catalogue("van", "list_vans", max_age="PT1M")
    return api


def update(store, **options):
    asyncio.run(store.update(**options))
    return {code: entry.name for code, entry in store.catalogues["van"].entries.items()}


@pytest.mark.parametrize("listing", [["a", 7], [{"code": "a"}, {"code": 7}, {"code": None}]])
def test_a_list_or_a_tool_may_give_bare_codes_or_records(listing):
    def list_vans():
        return listing

    for source in (listing, "list_vans"):
        kit = Toolkit([list_vans])
        kit.catalogue("van", source)
        assert update(CatalogueStore(kit)) == {"a": "a", "7": "7"}


def test_a_csv_file_gives_codes_names_aliases_and_parents(tmp_path):
    (tmp_path / "vans.csv").write_text("plate;model;nick;depot\n007;Transit;Bessie;North\n")
    kit = Toolkit()
    kit.catalogue("depot", ["North"])
    kit.catalogue("van", tmp_path / "vans.csv", code="plate", name="model", aliases=["nick"], parent="depot")
    store = CatalogueStore(kit)
    assert update(store) == {"007": "Transit"}
    entry = store.catalogues["van"].entries["007"]
    assert (entry.aliases, entry.parent.code) == (("Bessie",), "North")


def test_a_tool_that_takes_the_parent_is_asked_for_each_and_namesakes_are_told_apart():
    async def list_vans(depot: str):
        return [{"code": f"{depot[0]}1", "name": "Transit"}]

    kit = Toolkit([list_vans])
    kit.catalogue("depot", ["North", "South"])
    kit.catalogue("van", "list_vans", parent="depot")
    store = CatalogueStore(kit)
    update(store)
    vans = store.catalogues["van"]
    assert [vans.title(entry) for entry in vans.entries.values()] == ["Transit (North)", "Transit (South)"]


def test_a_wrong_code_field_is_named():
    kit = Toolkit()
    kit.catalogue("van", [{"codes": "a"}])
    store = CatalogueStore(kit)
    assert update(store) == {}
    assert "Did you mean codes?" in str(store.failures["van"])


def test_a_catalogue_is_reloaded_only_when_stale(api, clock):
    store = CatalogueStore(api.kit)
    update(store)
    api.vans = [{"code": "V-2"}]
    clock.seconds = 59
    assert list(update(store)) == ["V-1"]
    clock.seconds = 61
    assert list(update(store)) == ["V-2"]


def test_a_listing_that_fails_keeps_its_last_entries(api):
    store = CatalogueStore(api.kit)
    update(store)
    api.down = True
    assert list(update(store, force=True)) == ["V-1"]
    api.down = False
    update(store)
    assert not store.failures


def test_a_slow_listing_rests_between_attempts(api):
    api.takes = 5
    store = CatalogueStore(api.kit)
    update(store)
    update(store, force=True)
    assert api.listed == 1


def test_an_unknown_name_refreshes_the_catalogue_and_look_ups_are_not_calls(api, agent):
    fleet = agent(api.kit)
    assert "Blue Transit" in fleet.ask("What is the fuel level of V-2?").text
    api.vans = [*api.vans, {"code": "V-2", "name": "Red Ducato"}]
    answer = fleet.ask("What is the fuel level of V-2?")
    assert answer.text == "Red Ducato: litres 40."
    assert [call.name for call in answer.trace.calls] == ["get_fuel"]


def test_with_the_listing_down_the_answer_says_so_and_later_recovers(api, agent):
    api.down = True
    conversation = agent(api.kit).conversation()
    answer = conversation.ask("What is the fuel level of V-1?")
    assert answer.failed
    assert "cannot be reached" in answer.text
    api.down = False
    assert "litres 40" in conversation.ask("What is the fuel level of V-1?").text
