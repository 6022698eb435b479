import sys
from datetime import datetime
from pathlib import Path

import pytest

from sponda.cli.toolkits import load_toolkit
from sponda.errors import SpondaError

SHOP = '''
from sponda import Toolkit

def get_stock(item: str) -> int:
    """Units in stock."""
    return 3

functions = [get_stock]
ready = Toolkit(functions)
number = 7

def plain():
    return functions

def configured(now, base_url="http://default"):
    made = Toolkit(functions)
    made.given = (base_url, now)
    return made
'''


@pytest.fixture(autouse=True)
def _shop():
    Path("shop.py").write_text(SHOP)
    Path("broken.py").write_text("import absent_library")
    yield
    sys.modules.pop("shop", None)


@pytest.mark.parametrize("spec", ["shop:ready", "shop:functions", "shop:plain", "shop:configured", "./shop.py:ready"])
def test_a_toolkit_a_list_or_a_function_can_be_named(spec):
    assert list(load_toolkit(spec, base_url=None, now=datetime(2026, 2, 25)).tools) == ["get_stock"]


def test_a_function_is_given_the_flags_that_it_takes():
    now = datetime(2026, 2, 25)
    assert load_toolkit("shop:configured", base_url="http://shop", now=now).given == ("http://shop", now)


def test_a_function_keeps_its_defaults_without_the_flags():
    assert load_toolkit("shop:configured", base_url=None, now=None).given == ("http://default", None)


@pytest.mark.parametrize("spec", ["shop:ready", "shop:plain"])
def test_a_base_url_that_would_be_ignored_is_refused(spec):
    with pytest.raises(SpondaError, match="--base-url cannot apply"):
        load_toolkit(spec, base_url="http://shop", now=None)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("shop", "MODULE:NAME"),
        ("absent:tools", "No module named 'absent'"),
        ("absent.py:tools", "no such file"),
        ("broken:tools", "absent_library"),
        ("shop:raedy", "Did you mean ready"),
        ("shop:number", "got int"),
        ("shop:get_stock", "name a list"),
    ],
)
def test_a_wrong_name_is_explained(spec, cause):
    with pytest.raises(SpondaError, match=cause):
        load_toolkit(spec, base_url=None, now=None)
