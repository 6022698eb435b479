"""What llama-server, vLLM and LM Studio tell about a model without generating."""

from dataclasses import dataclass, field
from typing import Any

from sponda.errors import SpondaError
from sponda.models.capabilities import TOOL, fingerprint
from sponda.models.transport import Refused, Transport


@dataclass(frozen=True)
class Description:
    """`base` is the path of the API. `version` changes with the model behind the name, as far as the server shows."""

    base: str
    kind: str = ""
    version: str = ""
    context: int | None = None
    told: dict[str, bool] = field(default_factory=dict)
    thinks_past_schema: bool = False


async def describe(transport: Transport, name: str) -> Description:
    base, models = await _list_models(transport)
    root = base.removesuffix("/v1")
    listed = next((each for each in models if each["id"] in (name, f"{name}:latest")), {})
    if listed.get("owned_by") == "vllm":
        version = fingerprint(listed.get("root"))
        return Description(base, "vllm", version, listed.get("max_model_len"))
    # llama-server lists its models to anyone, so a wrong key first shows here.
    read = transport.json if any(each.get("owned_by") == "llamacpp" for each in models) else transport.optional
    props = await read(f"{root}/props")
    # A llama-server with one model answers to any name. As a router of several, it has no template of its own.
    if "default_generation_settings" in props and props.get("role") != "router":
        return await _llama_server(transport, base, props)
    if models and not listed:
        names = ", ".join(sorted(str(each["id"]) for each in models)[:10])
        raise SpondaError(f"the model server at {transport.url} has no model {name!r}. Name one of: {names}")
    for each in (await transport.optional(f"{root}/api/v1/models")).get("models") or ():
        if name in (each.get("key"), *(loaded.get("id") for loaded in each.get("loaded_instances") or ())):
            return _lm_studio(base, each)
    return Description(base, context=listed.get("max_model_len") or listed.get("context_length"))


async def _list_models(transport: Transport) -> tuple[str, list[dict[str, Any]]]:
    """The address may be given with or without `/v1`, and a server need not list its models."""
    given = transport.path.removesuffix("/chat/completions")
    root = given.removesuffix("/v1")
    for base in (f"{root}/v1", root):
        try:
            listing = await transport.json(f"{base}/models")
        except Refused as error:
            if not error.is_final:
                raise
        else:
            if "data" in listing:
                return base, listing["data"] or []
    return f"{root}/v1", []


async def _llama_server(transport: Transport, base: str, props: dict[str, Any]) -> Description:
    template = props.get("chat_template") or ""
    caps = props.get("chat_template_caps") or {}
    tools = bool(caps.get("supports_tools", True) and caps.get("supports_tool_calls", True))
    if tools:
        # The template may ignore the tools, or be switched off. Rendering a prompt shows both.
        body = {"messages": [{"role": "user", "content": "Hi"}], "tools": [TOOL]}
        try:
            rendered = await transport.json(f"{base.removesuffix('/v1')}/apply-template", body)
            tools = "get_secret_word" in rendered["prompt"]
        except Refused as error:
            if not error.is_final:
                raise
            tools = error.status == 404 and bool(caps)
    vision = bool((props.get("modalities") or {}).get("vision"))
    thinking = "think>" in template or "enable_thinking" in template
    told = {"tools": tools, "schema": True, "logprobs": True, "vision": vision, "thinking": thinking, "unopened": False}
    version = fingerprint(props.get("model_path"), template)
    # With Granite 3's template, a schema's grammar lets reasoning come first, and a model that wants prose takes that.
    loose = thinking and "<|start_of_role|>" in template and "enable_thinking" not in template
    return Description(base, "llama.cpp", version, props["default_generation_settings"].get("n_ctx"), told, loose)


def _lm_studio(base: str, model: dict[str, Any]) -> Description:
    loaded = [each.get("config", each).get("context_length") for each in model.get("loaded_instances") or ()]
    able = model.get("capabilities") or model
    told = {
        ours: bool(able[its]) for ours, its in (("tools", "trained_for_tool_use"), ("vision", "vision")) if its in able
    }
    version = fingerprint(model.get("quantization"), model.get("size_bytes"))
    return Description(base, "lm-studio", version, min(filter(None, loaded), default=None), told)
