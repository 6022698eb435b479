import pytest
from playwright.sync_api import expect


def test_a_breakdown_has_bars_in_proportion_with_their_figures_as_text(assisted, parcels):
    bars = assisted(parcels).ask("How many parcels by city?").get_by_role("figure", name="number of parcels")
    drawn = {each.text_content(): each.locator("rect").get_attribute("width") for each in bars.locator("li").all()}
    assert drawn == {"Rome200 parcels": "100%", "Turin100 parcels": "50%", "Forlì100 parcels": "50%"}


def test_a_comparison_has_its_sides(assisted, fleet):
    answer = assisted(fleet).ask("How many trips did Blue Transit and Red Ducato make yesterday?")
    expect(answer.locator(".chart.sides li")).to_have_text(["Blue Transit3 trips", "Red Ducato3 trips"])


def test_a_negative_bar_runs_back_from_zero(shown):
    points = [{"label": "a", "value": value, "text": str(value)} for value in (-1, 3)]
    bars = shown(charts=[{"kind": "bars", "title": "", "points": points}]).locator("rect").all()
    assert [(each.get_attribute("x"), each.get_attribute("width")) for each in bars] == [("0%", "25%"), ("25%", "75%")]


def test_a_line_by_month_is_marked_in_months_and_breaks_where_one_is_missing(shown):
    points = [{"at": f"2025-{month:02}-01T00:00:00", "value": month % 2} for month in (1, 2, 6)]
    page = shown(charts=[{"kind": "line", "title": "", "points": points, "grain": "month"}])
    expect(page.locator(".plot")).to_contain_text("Jan 2025Feb 2025Jun 2025")
    assert "".join(filter(str.isupper, page.locator(".plot .line").get_attribute("d"))) == "MLM"


@pytest.mark.parametrize(
    ("values", "strokes"),
    [([2, 3.5, 3, None, 4, 5], "MLLML"), ([0, 1, None, None, 1, 0], "MHVMHV"), ([7, 7], "ML")],
)
def test_a_plot_leaves_gaps_and_steps_between_on_and_off(shown, values, strokes, hourly):
    line = shown(series=hourly(values)).locator(".plot .line").get_attribute("d")
    assert "".join(filter(str.isupper, line)) == strokes


def test_a_plot_is_read_by_keyboard_in_the_plants_own_time(shown, hourly):
    page = shown(series=hourly([2, 3.5, 3]))
    expect(page.locator(".plot .line")).to_be_attached()
    plot = page.get_by_role("group", name="Lowest 2, highest 3.5")
    plot.press("Home")
    plot.press("ArrowRight")
    expect(page.locator(".reading")).to_have_text("24 Feb 2026, 01:00 · 3.5")


def test_nothing_but_a_table_is_wider_than_a_phone(shown, hourly):
    wide = {"columns": list("abcdefgh"), "rows": [["x" * 200] * 8], "notes": ["y" * 200], "series": hourly([1, 2])}
    wide["charts"] = [
        {"kind": "bars", "title": "t" * 20, "points": [{"label": "z" * 99, "value": 1, "text": "9" * 40}]}
    ]
    page = shown(options={"viewport": {"width": 320, "height": 600}}, **wide)
    assert [page.locator(tag).evaluate("node => node.scrollWidth") for tag in ("html", "main")] == [320, 320]
