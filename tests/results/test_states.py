import pytest

from sponda.results.states import switched


@pytest.mark.parametrize("pair", [("RUNNING", "STOPPED"), ("in_service", "out_of_service"), ("Aperta", "Chiusa")])
def test_two_states_in_words_become_one_and_zero(pair):
    assert switched([*pair, None]) == [1, 0, None]


@pytest.mark.parametrize("values", [["running", "stopped", "idle"], ["running", "purple"], [2, 3]])
def test_any_other_column_stays_as_it_is(values):
    assert switched(values) == values
