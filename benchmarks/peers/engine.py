"""The peers' model server: the same llama.cpp, weights and threads as Sponda's, with room for long prompts."""

from pathlib import Path

from gguf import GGUFReader
from langchain_openai import ChatOpenAI

from sponda.models.embedded import engine_settings
from sponda.models.engine import Engine
from sponda.models.resources import available_cores

CONTEXT_TOKENS, PROMPT_CACHE_MIB, MOST_TOKENS = 16_384, 2048, 400
# SmolLM3's template offers tools but cannot show a past call, so llama.cpp would neither parse calls nor hold them to
# their schema. This adds the calls, in the form that the template itself asks for.
_END_OF_REPLY = '{{- content.lstrip("\\n") + "<|im_end|>\\n" -}}'
_WITH_CALLS = (
    '{{- content.lstrip("\\n") -}}{%- for call in message.tool_calls or [] -%}'
    """{{- '<tool_call>\\n{"name": "' + call.function.name + '", "arguments": ' -}}"""
    "{{- call.function.arguments | tojson -}}{{- '}\\n</tool_call>' -}}"
    '{%- endfor -%}{{- "<|im_end|>\\n" -}}'
)


def start_engine(weights: Path) -> Engine:
    template = GGUFReader(weights).get_field("tokenizer.chat_template").contents()
    own = {"n_ctx": CONTEXT_TOKENS, "cache_ram_mib": PROMPT_CACHE_MIB}
    own |= {"chat_template": template.replace(_END_OF_REPLY, _WITH_CALLS)}
    return Engine(weights, threads=available_cores(), settings=engine_settings() | own)


def chat_model(engine: Engine) -> ChatOpenAI:
    """Greedy and with no reasoning, as Sponda runs it."""
    return ChatOpenAI(
        model="local",
        base_url=f"{engine.url}/v1",
        api_key=engine.key,
        temperature=0,
        max_tokens=MOST_TOKENS,
        max_retries=0,
        extra_body={"chat_template_kwargs": {"enable_thinking": False}},
    )
