from sponda.answers.direct import section
from sponda.tools.catalogue import Catalogue, Entry
from sponda.tools.settings import CatalogueSettings

ROWS = [{"grade": "T1"}, {"grade": "T9"}]


def listing(**names):
    entries = {code.strip("_"): Entry("van", code.strip("_"), name) for code, name in names.items()}
    return {"van": Catalogue("van", CatalogueSettings(parameters=("van",)), entries)}


def test_each_tool_has_its_own_code_table_and_an_unknown_code_is_shown_as_it_is(report, digest):
    def jobs(): ...

    report.add(jobs, codes={"grade": {"T1": "routine check"}})
    codes = {"grade": {"T1": {"en": "flat tyre", "it": "gomma a terra"}}}
    assert section(digest(ROWS, codes=codes)).rows == (("flat tyre",), ("T9",))
    assert section(digest(ROWS, lang="it")).rows[0] == ("gomma a terra",)
    assert section(digest(ROWS, name="jobs")).rows[0] == ("routine check",)


def test_identifiers_get_their_names_while_the_artifact_keeps_the_codes(digest):
    made = digest([{"vehicle": "V1"}, {"vehicle": "V2"}], catalogues=listing(V1="Transit", V2="Ducato"))
    assert section(made).rows == (("Transit",), ("Ducato",))
    assert made.artifact.rows[0]["vehicle"] == "V1"


def test_a_number_is_a_code_only_in_a_declared_field(digest):
    made = digest([{"van": 1, "seats": 2}, {"van": 2, "seats": 1}], catalogues=listing(_1="Transit", _2="Ducato"))
    assert section(made).rows == (("Transit", "2"), ("Ducato", "1"))
