from sponda.answers.direct import section

PARCELS = [{"id": "P-1", "w": 1.5, "um": "kg", "hub": "Rome"}, {"id": "P-2", "w": None, "um": "kg", "hub": "Milan"}]


def test_a_list_shows_the_kept_fields_with_their_labels_units_and_note(report, digest):
    report.field("w", label={"en": "weight", "it": "peso"}, unit_field="um")
    shown = section(digest(PARCELS, keep=["w", "id"], label="parcels", note="Weights are declared."))
    assert shown.text == "Parcels: 2 results.\n- weight 1.5 kg · P-1\n- P-2\nWeights are declared."
    assert (shown.columns, shown.rows[1]) == (("weight", "id"), ("not available", "P-2"))


def test_an_answer_is_in_the_users_language(digest):
    assert section(digest({"peso": 1.5}, lang="it")).text == "Report: peso 1,5."


def test_a_series_comes_with_its_points_and_without_its_gaps(digest):
    rows = [{"at": f"2025-03-0{day}", "x": value} for day, value in [(3, 5), (1, 7), (2, None)]]
    assert [(at.day, value) for at, value in section(digest(rows, kind="mean")).series] == [(1, 7), (3, 5)]


def test_a_question_that_code_cannot_answer_exactly_says_so(digest):
    assert "cannot compute exactly" in section(digest(PARCELS, "the variance of w", "other")).text
