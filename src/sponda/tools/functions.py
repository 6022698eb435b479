"""Turn a Python function or a LangChain tool into a name, a description, a schema and an async call."""

import copy
import dataclasses
import inspect
from collections.abc import Awaitable, Callable
from datetime import date
from enum import Enum
from functools import partial, wraps
from types import SimpleNamespace
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, Field, ValidationError, create_model

from sponda.errors import SpondaError
from sponda.schema import Json, inline
from sponda.tools.enums import with_enum_values
from sponda.tools.threads import run_call


@dataclasses.dataclass(frozen=True)
class Function:
    name: str
    description: str
    parameters: Json
    run: Callable[[Json], Awaitable[Any]]


def adapt(source: Any) -> Function:
    """Describe `source`. Its `run` takes JSON arguments and returns JSON-like data.

    An enum argument prints as its value, so that it reaches an API as one. Compare it with `==` or `match`:
    only the members of a `StrEnum` or an `IntEnum`, which already print so, keep their identity for `is`.
    """
    if hasattr(source, "name") and (hasattr(source, "invoke") or hasattr(source, "ainvoke")):
        return _from_langchain(source)
    if not callable(source):
        raise SpondaError(f"{source!r} cannot be a tool. Give a function or a LangChain tool.")
    return _from_function(source)


def _from_function(function: Callable[..., Any]) -> Function:
    origin, bound = function, set[str]()
    while isinstance(origin, partial):
        bound.update(origin.keywords)
        origin = origin.func
    name = getattr(function, "__name__", None) or getattr(origin, "__name__", type(origin).__name__)
    description, notes = _read_docstring(origin if function.__doc__ == partial.__doc__ else function)
    parameters = [each for each in _parameters(name, function) if each.name not in bound]
    model, schema = _arguments_model(name, origin, parameters)
    # Before inlining, so that the docstring's note wins over the description of the parameter's type.
    for parameter in notes.keys() & schema["properties"].keys():
        schema["properties"][parameter].setdefault("description", notes[parameter])

    async def run(arguments: Json) -> Any:
        typed = zip(parameters, _validated(name, model, arguments), strict=True)
        named = {each.name: with_enum_values(value) for each, value in typed}
        positional = [named.pop(each.name) for each in parameters if each.kind is each.POSITIONAL_ONLY]
        return await run_call(partial(function, *positional, **named))

    return Function(name, description, inline(schema), run)


def _read_docstring(function: Any) -> tuple[str, dict[str, str]]:
    from docstring_parser import parse

    parsed = parse(inspect.getdoc(function) or "")
    gap = "\n\n" if parsed.blank_after_short_description else "\n"
    description = gap.join(filter(None, (parsed.short_description, parsed.long_description)))
    return description, {
        each.arg_name: " ".join(each.description.split()) for each in parsed.params if each.description
    }


def _parameters(name: str, function: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        every = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        raise SpondaError(f"{name}: its signature cannot be read. Wrap it in a function with type hints.") from None
    named = [each for each in every if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    if every and not named:
        raise SpondaError(
            f"{name}: parameter {next(iter(every))} does not say what to pass. "
            "Name each parameter, or use functools.wraps in its decorator."
        )
    return named


def _arguments_model(name: str, function: Any, parameters: list[inspect.Parameter]) -> tuple[type[BaseModel], Json]:
    def build(some: list[inspect.Parameter]) -> tuple[type[BaseModel], Json]:
        # Fields are numbered because a parameter may have a name that pydantic reserves: `schema`, `_id`.
        fields: Json = {f"field_{index}": _field(function, each) for index, each in enumerate(some)}
        model = create_model("Arguments", **fields)
        return model, model.model_json_schema()

    try:
        return build(parameters)
    except Exception:
        for each in parameters:
            try:
                build([each])
            except NameError as error:
                cause = f"its type hint cannot be resolved ({error}). Import or define the type at module level"
            except Exception:
                hint = inspect.formatannotation(each.annotation)
                cause = f"{hint} cannot be written as JSON. Use a plain type or a model, or bind it with partial()"
            else:
                continue
            raise SpondaError(f"{name}: parameter {each.name}: {cause}.") from None
        raise


def _field(function: Any, parameter: inspect.Parameter) -> tuple[Any, Any]:
    default = ... if parameter.default is parameter.empty else parameter.default
    if parameter.annotation is parameter.empty:
        hint: Any = type(default) if isinstance(default, str | int | float | date | Enum) else Any
    else:
        hint = _resolved(function, parameter.annotation)
    return Annotated[hint, Field(alias=parameter.name)], default


def _resolved(function: Any, annotation: Any) -> Any:
    # One hint at a time: that of the result, or of a bound parameter, need not exist at run time.
    function = inspect.unwrap(function)
    scope = getattr(function, "__globals__", None) or getattr(inspect.getmodule(function), "__dict__", {})
    owner = vars(type(function.__self__)) if inspect.ismethod(function) else {}
    nested = {name: value for name, value in owner.items() if isinstance(value, type)}
    holder = SimpleNamespace(__annotations__={"hint": annotation})
    return get_type_hints(holder, scope, nested, include_extras=True)["hint"]


def _validated(name: str, model: type[BaseModel], arguments: Json) -> list[Any]:
    try:
        typed = model.model_validate(arguments)
    except ValidationError as error:
        first = error.errors()[0]
        raise SpondaError(f"{name}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
    return [getattr(typed, field) for field in model.model_fields]


def _from_langchain(tool: Any) -> Function:
    # `tool_call_schema` leaves out the arguments that LangChain injects.
    declared = getattr(tool, "tool_call_schema", None) or getattr(tool, "args_schema", None)
    takes_one_text = hasattr(tool, "func") and getattr(tool, "args_schema", ...) is None
    if declared is None or takes_one_text:
        properties = getattr(tool, "args", {})
        required = [name for name, each in properties.items() if "default" not in each]
        declared = {"properties": properties, "required": required}
    elif not isinstance(declared, dict):
        declared = declared.model_json_schema() if hasattr(declared, "model_json_schema") else declared.schema()
    schema = {"type": "object", "properties": {}} | inline(declared)
    schema.pop("description", None)

    async def run(arguments: Json) -> Any:
        guarded = _passing_enum_values(tool)
        return await run_call(partial(guarded.ainvoke if _is_async(tool) else guarded.invoke, dict(arguments)))

    return Function(tool.name, inspect.cleandoc(getattr(tool, "description", None) or ""), schema, run)


def _is_async(tool: Any) -> bool:
    # Every LangChain tool has `ainvoke`, but by default it uses a thread that the interpreter waits for at exit.
    if hasattr(tool, "coroutine"):
        return tool.coroutine is not None
    return not hasattr(tool, "invoke") or sum("_arun" in vars(each) for each in type(tool).__mro__) > 1


def _passing_enum_values(tool: Any) -> Any:
    """A copy of `tool`, because LangChain makes members of the enum values on their way to its function."""

    def passing(function: Callable[..., Any]) -> Callable[..., Any]:
        return wraps(function)(lambda *given, **named: function(*given, **with_enum_values(named)))

    tool = copy.copy(tool)
    for attribute in ("func", "coroutine"):
        if function := getattr(tool, attribute, None):
            object.__setattr__(tool, attribute, passing(function))
    return tool
