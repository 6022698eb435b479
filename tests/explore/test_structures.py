"""Tiny APIs that each differ in one way from the library's."""

import asyncio
from datetime import date, timedelta
from uuid import UUID

import pytest

from sponda import Toolkit
from sponda.catalogues.listing import load_catalogue

NAMES = ["Cascina Alta", "Borgo Nuovo", "Villa Serena", "Ponte Rosso", "Casa Bianca", "Torre Antica"]
TOWNS = ["Lodi", "Crema", "Pavia", "Como", "Lecco", "Varese"]
SITES = [{"code": f"S-{at:02}", "name": name} for at, name in enumerate(NAMES, 1)]
CODES = [each["code"] for each in SITES]
DEVICES = [{"code": f"{kind}-{at}", "name": f"Unit {kind} {at}"} for kind in ("PMP", "VLV", "SEN") for at in (1, 2, 3)]
SENSORS = ["SEN-1", "SEN-2", "SEN-3"]
DATE = {"type": "string", "format": "date"}
PERIOD = {"from": DATE, "to": DATE}


def days(query):
    first, last = (date.fromisoformat(query[name]) for name in PERIOD)
    return [first + timedelta(at) for at in range((last - first).days + 1) if first + timedelta(at) < date(2025, 3, 20)]


def readings(codes, name="site", unknown=404, pick=lambda days: days, **schema):
    def run(query):
        if query[name] not in map(str, codes):
            return unknown, [] if unknown == 200 else {"error": "no"}
        return [{"day": str(day), "kwh": day.day + hour} for day in pick(days(query)) for hour in (0.5, 1.5)]

    return run, {name: {"type": "string", **schema}, **PERIOD}


@pytest.fixture
def api(library, explore):
    """Explores operations given as `path=data`, or `path=(function of the query, required parameters, summary)`."""

    def run(**routes):
        routes = {f"/{path}": each if isinstance(each, tuple) else (each, {}) for path, each in routes.items()}

        def answer(path, query):
            data = routes[path][0]
            try:
                data = data(query) if callable(data) else data
            except (KeyError, ValueError):
                return 400, {"error": "bad"}
            return data if isinstance(data, tuple) else (200, data)

        def operation(_, needs, summary=""):
            parameters = [{"name": name, "in": "query", "required": True, "schema": needs[name]} for name in needs]
            return {"get": {"summary": summary, "parameters": parameters, "responses": {"200": {"description": "OK"}}}}

        library.answer = answer
        library.document["paths"] = {path: operation(*each) for path, each in routes.items()}
        return explore(library.url)

    return run


@pytest.fixture
def entries(out):
    """The names by code that a parameter's catalogue loads."""

    async def load(kit, name):
        parent = kit.catalogues[name][1].parent
        return await load_catalogue(kit, name, {parent: await load(kit, parent)} if parent else {})

    def run(parameter):
        kit = Toolkit.load(out)
        catalogue = asyncio.run(load(kit, kit.catalogue_of(parameter)))
        return {code: entry.name for code, entry in catalogue.entries.items()}

    return run


def tool(found, word):
    return next(each for name, each in found["tools"].items() if word in name)


def rows(**fields):
    return [dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True)]


UUIDS = [str(UUID(int=at * 0x1F3A9C7E5B2D4681A3C5E7F9B1D3F57)) for at in range(1, 7)]
NUMBERS = list(range(11, 17))
YEARS = [f"20{at}-03-01" for at in NUMBERS]
LISTINGS = {
    "uuids": (rows(id=UUIDS, name=NAMES), UUIDS),
    "numbers": (rows(id=NUMBERS, name=NAMES), NUMBERS),
    "description": (rows(codice=CODES, descrizione=NAMES), CODES),
    "unknown words": (rows(tunnus=CODES, laji=["A", "B"] * 3, nimi=NAMES, kunta=TOWNS), CODES),
    "prose first": (rows(code=CODES, description=[f"{name} is a site " * 4 for name in NAMES], known_as=NAMES), CODES),
    "dated": (rows(code=CODES, descrizione=NAMES, attivo_dal=YEARS), CODES),
    "dated lately": (rows(code=CODES, nimi=NAMES, last_seen=["2025-03-19"] * 6), CODES),
    "wrapped twice": ({"response": {"ok": True, "data": {"items": SITES}}}, CODES),
    "keyed by code": ({each["code"]: {"name": each["name"]} for each in SITES}, CODES),
    "names keyed by code": (dict(zip(CODES, NAMES, strict=True)), CODES),
    "slugs": (rows(slug=[each.lower() for each in TOWNS], name=NAMES), [each.lower() for each in TOWNS]),
    "taken by name": (rows(code=CODES, name=NAMES, city=TOWNS), NAMES),
}


@pytest.mark.parametrize("case", LISTINGS)
def test_a_listing_gives_each_code_its_name(api, entries, case):
    listing, codes = LISTINGS[case]
    api(sites=listing, energy=readings(codes))
    assert entries("site") == dict(zip(map(str, codes), NAMES, strict=True))


@pytest.mark.parametrize("codes", [CODES, NUMBERS, UUIDS, NAMES])
def test_a_parameter_with_no_telling_name_or_description_is_matched_by_calls(api, entries, codes):
    api(sedi=rows(id=CODES if codes is NAMES else codes, nome=NAMES), energy=readings(codes, "impianto"))
    assert list(entries("impianto").values()) == NAMES


def test_descriptions_link_and_label_what_is_named_in_no_known_language(api):
    listing = (rows(tunnus=CODES, nimi=NAMES, kunta=TOWNS), {}, "List the sawmills.")
    found = api(sahat=listing, energy=readings(CODES, "saha", description="Mill code."))
    [mill] = found["catalogues"].values()
    assert (mill["label"], mill["aliases"]) == ("mill", ["kunta"])
    assert tool(found, "sahat")["noun"] == {"en": ["sawmill", "sawmills"]}


@pytest.mark.parametrize("fields", [("nome", "cognome"), ("firstName", "lastName")])
def test_a_first_and_a_last_name_make_one(api, entries, fields):
    people = rows(id=CODES, **dict(zip(fields, zip(*map(str.split, NAMES), strict=True), strict=True)))
    api(people=people, hours=readings(CODES, "person"))
    assert list(entries("person").values()) == NAMES


def test_names_may_repeat(api, entries):
    api(sites=rows(code=CODES, name=NAMES[:2] * 3), energy=readings(CODES))
    assert list(entries("site").values()) == NAMES[:2] * 3


def test_a_listing_that_needs_a_choice_is_read_for_each(api, entries):
    area = {"area": {"type": "string", "enum": ["N", "C", "S"]}}
    api(sites=(lambda query: SITES["NCS".index(query["area"]) :: 3], area), energy=readings(CODES))
    assert sorted(entries("site")) == CODES


def test_a_listing_that_needs_a_search_is_given_one_that_finds_all(api, entries):
    search = (lambda query: [each for each in SITES if query.get("q", "") in each["name"]], {"q": {"type": "string"}})
    api(sites=search, energy=readings(CODES))
    assert sorted(entries("site")) == CODES


def test_three_levels_of_parents(api, entries):
    def under(name, prefix):
        return (
            lambda query: [{"code": f"{prefix}{int(query[name][-2:])}{at}", "name": NAMES[at]} for at in (1, 2)],
            {name: {"type": "string"}},
        )

    meters = [f"M{site}{line}{meter}" for site in (1, 2) for line in (1, 2) for meter in (1, 2)]
    api(sites=SITES[:2], lines=under("site", "L"), meters=under("line", "M"), energy=readings(meters, "meter"))
    assert sorted(entries("meter")) == meters


def test_a_parameter_may_take_a_list_of_codes(api, entries):
    api(sites=SITES, energy=readings(CODES, "sites", type="array", items={"type": "string"}))
    assert sorted(entries("sites")) == CODES


def test_a_pattern_may_allow_only_some_of_a_listings_codes(api, entries):
    found = api(devices=DEVICES, energy=readings(SENSORS, "x", pattern=r"^SEN-\d$"))
    assert len(entries("x")) == len(DEVICES)
    assert tool(found, "energy")["shapes"] == ["measurements"]


@pytest.mark.parametrize("unknown", [404, 500, 200])
def test_the_kind_of_code_that_is_answered_becomes_a_pattern(api, unknown):
    found = api(devices=DEVICES, energy=readings(SENSORS, "x", unknown))
    assert tool(found, "energy")["parameters"]["x"]["pattern"] == r"^SEN-\d+$"


def test_a_parameter_that_takes_every_kind_gets_no_pattern(api):
    found = api(devices=DEVICES, energy=readings([each["code"] for each in DEVICES], "x"))
    assert "parameters" not in tool(found, "energy")


@pytest.mark.parametrize(
    ("pick", "windows"),
    [
        (lambda days: days[:31], ["31d"]),
        (lambda days: days[-31:], ["30d", "31d"]),
        (lambda days: [day for day in days if day.year == 2025], [None]),
    ],
)
def test_a_period_that_is_silently_cut_is_told_from_data_that_starts_late(api, pick, windows):
    assert tool(api(sites=SITES, energy=readings(CODES, pick=pick)), "energy").get("window") in windows


def test_data_on_only_some_days_is_found(api):
    def market(query):
        return rows(stall=TOWNS, takings=NUMBERS) if date.fromisoformat(query["day"]).weekday() == 5 else []

    rare = readings(CODES, pick=lambda days: [day for day in days if (day.month, day.day) == (1, 5)])
    found = api(sites=SITES, market=(market, {"day": DATE}), energy=rare)
    assert "takings" in tool(found, "market")["returns"]
    assert "kwh" in tool(found, "energy")["returns"]


def test_a_start_with_a_number_of_days_is_asked_for_one_and_a_range_is_not_taken_for_a_day(api):
    data, both = rows(day=YEARS, kwh=NUMBERS), {"type": "string", "example": "2025-01-01..2025-01-31"}
    found = api(energy=(data, {"start": DATE, "days": {"type": "integer"}}), power=(data, {"range": both}))
    assert tool(found, "energy")["parameters"]["days"]["default"] == 1
    assert tool(found, "power")["period"] == []


def test_a_summary_gives_labels_minutes_and_the_mark_for_a_missing_value(api):
    stops = (rows(syy=TOWNS, kestoMin=NUMBERS), {}, "Stoppages, with cause and downtime in minutes. -1 if missing.")
    orders = (rows(asiakas=TOWNS, maara=NUMBERS), {}, "Orders, with quantity and due date.")
    fields = api(seisokit=stops, tilaukset=orders)["fields"]
    assert fields["kestoMin"] == {"label": "downtime", "unit": "min", "additive": True, "missing": ["-1"]}
    assert fields["syy"]["label"] == "cause"
    assert "asiakas" not in fields


@pytest.mark.parametrize("about", ["Page number.", ""])
def test_paging_under_an_unknown_name_is_found_and_later_pages_give_codes(api, entries, about):
    def page(query):
        return {"sivuja": 2, "rivit": DEVICES[(int(query["sivu"]) - 1) * 5 :][:5]}

    api(devices=(page, {"sivu": {"type": "integer", "description": about}}), energy=readings(SENSORS, "x"))
    assert len(entries("x")) == len(DEVICES)


def test_numbers_are_not_matched_to_a_listing_that_ends_elsewhere(api):
    found = api(sedi=rows(id=NUMBERS, nome=NAMES), energy=readings(range(40), "impianto"))
    assert "catalogues" not in found


def test_a_list_that_does_not_fit_the_fields_labels_none_and_a_shared_word_goes_to_both(api):
    batch = rows(alku=YEARS, loppu=YEARS, nykyinen=NUMBERS, tavoite=NUMBERS)
    summary = "Batches: start, planned end, current and target moisture."
    orders = rows(asiakas=TOWNS, luokka=["P1", "P2"] * 3, maara=NUMBERS, toimitus=YEARS)
    fields = api(erat=(batch, {}, summary), tilaukset=(orders, {}, "Orders, with priority, quantity and due date."))
    labels = [each["label"] for each in fields["fields"].values() if "label" in each]
    assert labels == ["start", "planned end", "current moisture", "target moisture"]


def test_a_field_is_not_renamed_after_one_of_two_roles(api):
    def listing(*names):
        found = [{"id": at, **{name: CODES[(at + to) % 6] for to, name in enumerate(names)}} for at in range(12)]
        return lambda query: [row for row in found if all(query.get(name, row[name]) == row[name] for name in names)]

    described = {"type": "string", "description": "Site code."}
    found = api(
        sites=SITES,
        trips=(listing("from_site", "to_site"), {"from_site": described, "to_site": described}),
        drivers=(listing("base_site"), {"base_site": described}),
    )
    assert not any("aliases" in found.get("fields", {}).get(name, {}) for name in ("from_site", "to_site"))
