import json

import pytest

from sponda import Toolkit
from sponda.cli import main
from sponda.errors import SpondaError
from sponda.tools.file.editing import save_entry


def test_a_second_run_changes_nothing(library, explore, out):
    explore(library.url)
    first = out.read_text()
    explore(library.url)
    assert out.read_text() == first
    assert (explore.outcome.changes.api, explore.outcome.changes.kept) == ([], [])


def test_a_second_run_keeps_the_files_permissions(library, explore, out):
    explore(library.url)
    out.chmod(0o600)
    mode = out.stat().st_mode
    explore(library.url)
    assert out.stat().st_mode == mode


def test_a_second_run_keeps_edits_additions_deletions_and_comments(library, explore, out):
    explore(library.url)
    text = out.read_text().replace('window = "20d"', 'window = "5d"').replace('unit = "°C"', "# no unit, please\n#")
    out.write_bytes(f'{text}\n[fields.borrower]\nlabel = "reader"\n'.replace("\n", "\r\n").encode("utf-8-sig"))
    found = explore(library.url)
    assert found["tools"]["loans"]["window"] == "5d"
    assert "unit" not in found["fields"]["temp_c"]
    assert found["fields"]["borrower"] == {"label": "reader"}
    assert "# no unit, please" in out.read_text()
    assert explore.outcome.changes.kept == ["tools.loans.window", "fields.temp_c.unit"]


def test_a_second_run_keeps_terms_and_readings(library, explore, out):
    climate = library.document["paths"].pop("/climate")
    explore(library.url)
    save_entry(out, "terms", "late", "loans with state open")
    save_entry(out, "readings", "Mean fee?", "loans: mean fee")
    library.document["paths"]["/climate"] = climate
    explore(library.url)
    kit = Toolkit.load(out)
    assert (kit.terms, kit.readings) == ({"late": "loans with state open"}, {"Mean fee?": "loans: mean fee"})


def test_a_second_run_follows_the_api_and_says_what_changed(library, explore):
    climate = library.document["paths"].pop("/climate")
    explore(library.url)
    library.document["paths"]["/climate"] = climate
    del library.document["paths"]["/reset"], library.document["paths"]["/loans/{id}"]["delete"]
    found = explore(library.url)
    assert {"climate: new operation", "reset_all: operation gone"} <= set(explore.outcome.changes.api)
    assert found["tools"]["climate"]["period"] == ["from", "to"]
    assert "unit" in found["catalogues"]["kiosk"]["parameters"]
    assert not found["tools"].keys() & {"reset_all", "drop_loan"}
    assert explore.outcome.problem == ""


def test_an_operation_that_the_user_calls_a_write_is_not_called_again(library, explore, out):
    explore(library.url)
    out.write_text(out.read_text().replace("[tools.climate]", "[tools.climate]\nwrites = true"))
    library.requests.clear()
    explore(library.url)
    assert ("GET", "/climate") not in library.requests


def test_a_spent_budget_still_gives_a_toolkit_that_loads(library, explore, out):
    explore(library.url, budget=4)
    assert len(library.requests) == 4
    assert "budget of 4 requests is spent" in out.read_text()
    assert "loans" in Toolkit.load(out).tools


def test_a_run_that_stops_early_removes_nothing(library, explore):
    assert explore(library.url) == explore(library.url, budget=4)


def test_a_401_names_the_operation_and_writes_nothing(library, explore, out):
    library.answer = lambda *_: (401, {})
    with pytest.raises(SpondaError, match=r"^branches: .*401.*credential"):
        explore(library.url)
    assert not list(out.parent.iterdir())


def test_one_forbidden_operation_is_noted_and_the_rest_explored(library, explore, out):
    usual = library.answer
    library.answer = lambda path, query: (403, {}) if path == "/climate" else usual(path, query)
    assert explore(library.url)["tools"]["loans"]["window"] == "20d"
    assert library.requests.count(("GET", "/climate")) == 1
    assert "not explored: answered 403" in out.read_text()


def test_a_429_is_waited_out(library, explore):
    usual = library.answer
    library.answer = lambda path, query: (429, {}) if len(library.requests) in (2, 9) else usual(path, query)
    assert explore(library.url)["tools"]["loans"]["window"] == "20d"


def test_endless_429s_end_the_run(library, explore):
    library.answer = lambda *_: (429, {})
    with pytest.raises(SpondaError, match="branches keeps answering 429"):
        explore(library.url)
    assert len(library.requests) == 4


def test_a_secret_in_the_documents_address_stays_out_of_the_files(library, explore, out):
    explore(f"{library.url}?key=hunter2")
    assert not [path for path in out.parent.iterdir() if "hunter2" in path.read_text()]


def test_a_local_document_is_named_from_the_toolkits_folder_and_left_as_it_is(library, explore, out):
    (document := out.with_name("api.openapi.json")).write_text(text := json.dumps(library.document))
    found = explore(str(document), base_url=library.url.removesuffix("/openapi.json"))
    assert found["sources"]["api"]["openapi"] == "api.openapi.json"
    assert document.read_text() == text
    assert explore.outcome.problem == ""


def test_a_file_that_is_no_toolkit_is_not_overwritten(library, explore, out):
    out.write_text("[project]\nname = 'mine'\n")
    with pytest.raises(SpondaError, match="one OpenAPI source"):
        explore(library.url)
    assert out.read_text() == "[project]\nname = 'mine'\n"


def test_the_command_prints_a_short_report(library, out, capsys):
    with pytest.raises(SystemExit) as ended:
        main(["explore", "--openapi", library.url, "--out", str(out), "--rate", "1000", "--now", "2025-03-20T10:00"])
    report = capsys.readouterr().out
    assert ended.value.code == 0
    assert f"Sampled 5 of 5 reading operations in {len(library.requests)} requests." in report
    assert "Windows: loans (20d)." in report


def test_a_larger_budget_completes_what_a_small_one_began(library, explore, out):
    explore(library.url, budget=4)
    found = explore(library.url)
    assert found["tools"]["loans"]["window"] == "20d"
    assert (explore.outcome.problem, explore.outcome.changes.kept) == ("", [])
