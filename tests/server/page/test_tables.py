import csv
import io

import pytest
from playwright.sync_api import expect

from sponda import Toolkit
from sponda.tools.partial import Partial
from sponda.tools.tool import Tool


def column(page, at):
    return page.locator(".answer").last.locator(f"td:nth-child({at})").all_inner_texts()


def test_filter_sort_and_download_cover_every_row_that_matches(assisted, parcels):
    page = assisted(parcels)
    page.ask("List the parcels")
    expect(page.ask("only the open ones")).to_contain_text("Rows 1–25 of 320")
    page.get_by_label("Filter the rows").last.fill(" FORLI")
    page.button("weight").last.dblclick()
    wanted = [str(at) for at in range(400, 0, -1) if at % 4 == 2 and at % 5]
    assert column(page, 4) == wanted[:25]
    expect(page.settled()).to_contain_text("Rows 1–25 of the 80 that match (320 in all)")
    expect(page.settled()).not_to_contain_text("Rows shown")
    assert page.downloaded() == [["id", "city", "state", "weight"], *([at, "Forlì", "open", at] for at in wanted)]
    page.get_by_label("Filter the rows").last.fill("closed")
    expect(page.settled()).to_contain_text("None of the 320 rows matches")


def test_the_rows_behind_a_figure_are_those_that_it_counted(assisted, parcels):
    page = assisted(parcels)
    page.ask("How many parcels are in Turin?")
    assert [row[1] for row in page.downloaded()[1:]] == ["Turin"] * 100


def test_the_counts_of_a_breakdown_are_numbers_in_the_file(assisted, parcels):
    page = assisted(parcels)
    page.ask("How many parcels by city?")
    assert sorted(page.downloaded()[1:]) == [["Forlì", "100"], ["Rome", "200"], ["Turin", "100"]]


def test_rows_that_the_source_did_not_give_are_not_passed_over(assisted):
    async def first_page(arguments):
        return Partial([{"id": at, "city": "Rome"} for at in range(30)])

    page = assisted(Toolkit([Tool("list_parcels", "List the parcels.", {"type": "object"}, first_page)]))
    expect(page.ask("List the parcels")).to_contain_text("the CSV file cover only these 30")
    assert page.download().suggested_filename.endswith("-incomplete.csv")


@pytest.mark.parametrize(
    ("lang", "ascending"),
    [
        ("it", ["-3,5 bar", "2,25 bar", "2,5 bar", "10 bar"]),
        ("it", ["31/12/2025 23:00", "02/01/2026", "02/01/2026 08:15", "01/02/2026"]),
        ("en", ["31 December 2025 23:00", "9 February 2026", "10 February 2026 08:15", "1 April 2026"]),
        ("en", ["2026-01-01T10:00:00+02:00", "2026-01-01T09:00:00Z", "2026-01-02", "2026-02-01"]),
        ("en", ["filter", "Pump 2", "pump 3", "Pump 10"]),
    ],
)
def test_a_column_sorts_by_what_it_holds_with_empty_cells_last(shown, lang, ascending):
    page = shown(lang, columns=["x"], rows=[[""], *([ascending[at]] for at in (2, 0, 3, 1))])
    for order, cells in (("ascending", ascending), ("descending", ascending[::-1])):
        page.button("x").click()
        assert page.locator("td").all_inner_texts() == [*(cell.replace("01T", "01 ") for cell in cells), ""]
        assert page.locator("th").get_attribute("aria-sort") == order


def test_a_large_table_is_shown_by_the_page_but_sorted_and_saved_whole(shown):
    page = shown(table=(["n"], [[n] for n in range(10_000)], 12_000))
    page.get_by_text("Source data (12000)").click()
    page.button("n").dblclick()
    page.button("Next").click()
    assert page.locator("td").all_inner_texts() == [str(n) for n in range(9974, 9949, -1)]
    expect(page.get_by_text("Only the first 10000 of 12000 rows")).to_be_visible()
    assert (len(page.downloaded()), page.download().suggested_filename) == (10_001, "Result-incomplete.csv")


@pytest.mark.parametrize(
    ("locale", "label", "separator", "number"),
    [("en", "Download CSV", ",", "-1.5"), ("it", "Scarica CSV", ";", "-1,5")],
)
def test_the_csv_suits_the_locale_and_holds_no_formula(shown, locale, label, separator, number):
    formulas = ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1+1", " =1+1", "a,=1+1", "a;=1+1", "a\n=1+1"]
    rows = [[-1.5, 'più; "a", b\nc'], [None, "2026-02-24T08:00:00"], *([0, text] for text in formulas)]
    data = shown(options={"locale": locale}, table=(["=n", "text"], rows)).download(label).path().read_bytes()
    read = {each: list(csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=each)) for each in ",;"}
    assert data.startswith(b"\xef\xbb\xbf")
    assert read[separator][:3] == [["'=n", "text"], [number, 'più; "a", b\nc'], ["", "2026-02-24 08:00:00"]]
    assert [row[1].replace("'", "") for row in read[separator][3:]] == formulas
    cells = [cell.lstrip() for table in read.values() for row in table[3:] for cell in row]
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []
