from sponda.schema.grammar import for_grammar


def test_digit_and_word_escapes_are_spelt_out_inside_and_outside_a_class():
    schema = {"properties": {"pattern": {"anyOf": [{"pattern": r"^A-\d{4}[\dA-F]\w\\d\.$"}]}}}
    spelt = {"pattern": r"^A-[0-9]{4}[0-9A-F][A-Za-z0-9_]\\d\.$"}
    assert for_grammar(schema) == {"properties": {"pattern": {"anyOf": [spelt]}}}
