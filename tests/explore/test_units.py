import pytest

from sponda.explore.units import unit_in_name


@pytest.mark.parametrize(
    ("name", "symbol"),
    [("energy_kWh", "kWh"), ("idle_h", "h"), ("zone_c_kwh", "kWh"), ("speedKmh", "km/h"), ("fee_eur_cents", "cents")],
)
def test_a_name_ends_in_its_unit(name, symbol):
    assert unit_in_name(name)[0] == symbol


@pytest.mark.parametrize("name", ["speed_km_h", "flow_m3_h", "flow_l_h", "priceEurKg", "litres_per_km"])
def test_a_rate_is_not_in_the_unit_that_it_is_divided_by(name):
    assert unit_in_name(name) is None
