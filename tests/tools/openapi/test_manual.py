from pathlib import Path

from sponda.tools.openapi import OpenApiSource, Paging

PAGE = (Path(__file__).parents[3] / "docs" / "sources.md").read_text(encoding="utf-8")


def test_every_setting_is_documented():
    fields = OpenApiSource.model_fields | Paging.model_fields
    assert [name for name, each in fields.items() if f"`{each.alias or name}`" not in PAGE] == []
