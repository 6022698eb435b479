"""A model of the pieces in a text splits it as the whole model does."""

import random

import pytest
from sentencepiece import SentencePieceProcessor

from sponda.errors import SpondaError
from sponda.lang import LANGUAGES
from sponda.lang.words import kind_examples
from sponda.models.encoder import fetch_encoder
from sponda.models.tokenizer import Tokenizer

ODD = [
    "",
    " ",
    "a\0b\t\n",
    "😀😀 ☃︎ 𐌰𐌱 x",
    "ﬁ Ⅻ ｆｕｌｌ e\u0301",
    "<s> </s> <unk> ▁",
    "1" * 41,
    "ab" * 900,
    "水泵启动了几次",
]


@pytest.fixture(scope="module")
def vocabulary():
    return fetch_encoder()[1]


def test_any_text_is_split_as_by_the_whole_model(vocabulary):
    whole, own, chance = SentencePieceProcessor(model_file=str(vocabulary)), Tokenizer(vocabulary), random.Random(0)
    pieces = whole.id_to_piece(list(range(len(whole))))
    lines = [line for lang in LANGUAGES for group in kind_examples(lang).values() for line in group]
    parts = (pieces, pieces[:3000], "01 .", [chr(code) for code in range(0xD800)])
    made = ["".join(chance.choices(each, k=chance.randrange(30))) for each in parts for _ in range(60)]
    for text in (*ODD, max(pieces, key=len), *chance.sample(lines, 100), *made):
        assert own.pieces(text) == whole.encode(text), text


def test_a_damaged_index_is_built_again(vocabulary, cache):
    pieces = Tokenizer(vocabulary).pieces("pompa 3")
    (file,) = cache.rglob("*.f32")
    file.write_bytes(file.read_bytes()[:-12])
    assert Tokenizer(vocabulary).pieces("pompa 3") == pieces


@pytest.mark.parametrize("kept", [slice(0), slice(1000), slice(1, None), slice(-1000)])
def test_a_damaged_vocabulary_is_named(vocabulary, cache, tmp_path, kept):
    (damaged := tmp_path / "pieces.model").write_bytes(vocabulary.read_bytes()[kept])
    with pytest.raises(SpondaError, match=r"pieces\.model: it is damaged"):
        Tokenizer(damaged)
