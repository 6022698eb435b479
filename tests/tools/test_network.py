from email.utils import formatdate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.tools.network import is_loopback, retry_after


@pytest.mark.parametrize(("header", "seconds"), [("7", 7), ("-1", 0), (formatdate(0), 0), ("nan", None), ("", None)])
def test_retry_after_is_a_number_or_a_date(header, seconds):
    assert retry_after(header) == seconds


@given(st.text("0123456789 ,:.+-eMonJaGMT", max_size=30))
@settings(derandomize=True, max_examples=100, deadline=None)
def test_no_header_gives_a_negative_wait(header):
    assert (retry_after(header) or 0) >= 0


def test_loopback_is_known_by_name_and_by_number():
    hosts = ["localhost", "api.localhost", "127.0.0.2", "::1", "127.example.org", "notlocalhost"]
    assert list(filter(is_loopback, hosts)) == hosts[:4]
