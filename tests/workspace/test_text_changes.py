import pytest
from sponda.workspace.editing.key_values import assignments


@pytest.mark.parametrize(
    ("line", "changed"),
    [
        ('"a": 1, "b": 2,', '"a": 9, "b": 2,'),
        ("a: 'x, y', b: 2", "a: '9', b: 2"),
        ("a = red, green", "a = 9"),
        ("a = host=db,port=5432", "a = 9"),
    ],
)
def test_setting_a_key_keeps_the_other_pairs_on_its_line(line, changed):
    assert assignments(line, "a", "9") == [(1, line, changed)]
