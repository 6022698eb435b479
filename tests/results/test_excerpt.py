from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.results.excerpt import GAP, excerpt

LINES = [f"entry {at}: the service is running\n" for at in range(300)]


def log(line):
    return "".join([*LINES[:150], line, *LINES[150:]])


def test_a_text_that_fits_is_whole():
    assert excerpt("one\n\n  two\nthree", ["two"], 100) == "one\n\n  two\nthree"


def test_a_rare_word_of_the_question_keeps_its_line_and_those_beside_it():
    kept = excerpt(log("The Boiler leaked\n"), ["the", "service", "boilers"], 300)
    assert f"{GAP}\n{LINES[149]}The Boiler leaked\n{LINES[150]}{GAP}\n" in kept


def test_with_no_word_in_common_both_ends_are_kept():
    start, end = excerpt("".join(LINES), ["why", "zebra"], 300).split(f"{GAP}\n")
    assert start.startswith(LINES[0]) and end.endswith(LINES[-1]) and len(start) > len(end)


def test_a_dropped_start_or_end_is_marked():
    assert excerpt(log("the boiler leaked\n"), ["boiler"], 30) == f"{GAP}\nthe boiler leaked\n{GAP}\n"


def test_a_repeated_line_takes_room_once():
    kept = excerpt("boiler cold\n" * 500 + "boiler burst\n", ["boiler"], 100)
    assert kept == f"boiler cold\n{GAP}\nboiler burst\n"


def test_one_long_line_is_cut_between_words():
    kept = excerpt(" ".join(f"word{at}" for at in range(3000)) + " boiler", ["boiler"], 1000)
    assert kept.endswith("word2999 boiler") and len(kept) <= 1000
    assert all(each.startswith("word") or each in (GAP, "boiler") for each in kept.split())


def test_a_run_of_blank_lines_does_not_burst_the_room():
    kept = excerpt("the boiler" + "\n" * 50_000 + "the end", ["boiler"], 200)
    assert len(kept) <= 200 and "the boiler" in kept and "the end" in kept


def test_the_marks_count_against_the_room():
    text = "".join(f"hit {at}\n{at}\n-{at}\n+{at}\n" for at in range(500))
    assert len(excerpt(text, ["hit"], 1000)) <= 1000 + len(GAP) + 1


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text("abc \n", max_size=30), max_size=60).map("\n".join), st.integers(0, 500))
def test_what_is_kept_comes_from_the_text_in_its_order(text, room):
    at = 0
    for part in excerpt(text, ["abc"], room).split(f"{GAP}\n"):
        assert (at := text.find(part, at)) >= 0
