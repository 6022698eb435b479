"""Turn a Python function or a LangChain tool into a name, a description, a schema and an async call."""

import asyncio
import contextvars
import copy
import dataclasses
import inspect
import threading
import warnings
from collections.abc import AsyncIterable, Awaitable, Callable, Iterable, Mapping, Set
from concurrent.futures import Future
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import cache, partial, wraps
from math import isfinite
from types import SimpleNamespace
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, Field, ValidationError, create_model

from sponda.errors import SpondaError
from sponda.schema import Json, inline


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
        named = {each.name: _with_enum_values(value) for each, value in typed}
        positional = [named.pop(each.name) for each in parameters if each.kind is each.POSITIONAL_ONLY]
        return await _call(partial(function, *positional, **named))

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
        return await _call(partial(guarded.ainvoke if _is_async(tool) else guarded.invoke, dict(arguments)))

    return Function(tool.name, inspect.cleandoc(getattr(tool, "description", None) or ""), schema, run)


def _is_async(tool: Any) -> bool:
    # Every LangChain tool has `ainvoke`, but by default it uses a thread that the interpreter waits for at exit.
    if hasattr(tool, "coroutine"):
        return tool.coroutine is not None
    return not hasattr(tool, "invoke") or sum("_arun" in vars(each) for each in type(tool).__mro__) > 1


def _passing_enum_values(tool: Any) -> Any:
    """A copy of `tool`, because LangChain makes members of the enum values on their way to its function."""

    def passing(function: Callable[..., Any]) -> Callable[..., Any]:
        return wraps(function)(lambda *given, **named: function(*given, **_with_enum_values(named)))

    tool = copy.copy(tool)
    for attribute in ("func", "coroutine"):
        if function := getattr(tool, attribute, None):
            object.__setattr__(tool, attribute, passing(function))
    return tool


class _EnumValue:
    """An enum's value that also answers for its member. `str()` of the member itself would give `Class.NAME`."""

    _member: Enum

    def __getattr__(self, name: str) -> Any:
        if name == "_member" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self._member, name)

    def __eq__(self, other: object) -> bool:
        other = other._member if isinstance(other, _EnumValue) else other
        return bool(other is self._member or other == self._member.value)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._member)

    def __bool__(self) -> bool:
        return bool(self._member)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return _enum_value, (self._member,)


@cache
def _enum_value_type(enum: type[Enum], base: type) -> type:
    # Claiming the enum's class keeps `isinstance` true.
    return type(enum.__name__, (_EnumValue, base), {"__class__": property(lambda _: enum)})


def _enum_value(member: Enum) -> Any:
    base: type = type(member.value)
    if isinstance(member, _EnumValue) or (isinstance(member, base) and str(member) == f"{member}" == str(member.value)):
        return member
    if base not in (str, int, float):
        return member.value
    value = _enum_value_type(type(member), base)(member.value)
    value._member = member
    # It hashes as the member does, so `Enum(value)` would not otherwise find it.
    type(member)._value2member_map_.setdefault(value, member)
    return value


def _with_enum_values(value: Any) -> Any:
    """`value` with its enum members replaced; the same object if it has none."""
    if isinstance(value, Enum):
        return _enum_value(value)
    if type(value) in (list, tuple, set, frozenset):
        items = [_with_enum_values(each) for each in value]
        return value if all(new is old for new, old in zip(items, value, strict=True)) else type(value)(items)
    if type(value) is dict:
        pairs = list(value.items())
        return value if (replaced := _with_enum_values(pairs)) is pairs else dict(replaced)
    if isinstance(value, BaseModel) or _is_dataclass(value):
        fields = dict(value) if isinstance(value, BaseModel) else _fields(value)
        changed = {name: new for name, old in fields.items() if (new := _with_enum_values(old)) is not old}
        if changed and isinstance(value, BaseModel):
            # Pydantic dumps such a field correctly, but warns that it is not the member itself.
            warnings.filterwarnings("ignore", r"Pydantic serializer warnings:(\n.*Expected `enum`.*)+\Z", UserWarning)
        value = copy.copy(value) if changed else value
        for name, new in changed.items():
            object.__setattr__(value, name, new)
    return value


async def _call(call: partial[Any]) -> Any:
    def call_and_read() -> Any:
        # A lazy result, such as a database cursor, may belong to the thread that made it.
        result = call()
        return result if isinstance(result, Awaitable | AsyncIterable) else _plain(result)

    result = call() if inspect.iscoroutinefunction(call) else await _in_daemon_thread(call_and_read)
    if inspect.isawaitable(result):
        result = await result
    if isinstance(result, AsyncIterable):
        result = [each async for each in result]
    return _plain(result)


async def _in_daemon_thread(call: Callable[[], Any]) -> Any:
    """`asyncio.to_thread`, except that nothing waits for a call that hangs."""
    outcome: Future[Any] = Future()

    def work() -> None:
        if not outcome.set_running_or_notify_cancel():
            return
        try:
            outcome.set_result(call())
        except (StopIteration, SystemExit) as error:
            # A future cannot carry the first, and the second would stop the event loop.
            outcome.set_exception(RuntimeError(f"the tool raised {error!r}"))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(work,), name="sponda-tool", daemon=True).start()
    return await asyncio.wrap_future(outcome)


def _plain(value: Any) -> Any:
    """`value` as dicts, lists, strings, finite numbers, booleans and None."""
    match value:
        case Enum():
            return _plain(value.value)
        case None | bool() | int() | str():
            return value
        case float():
            return float(value) if isfinite(value) else None
        case Decimal():
            return (int(value) if value == value.to_integral() else float(value)) if value.is_finite() else None
        case date() | time():
            return value.isoformat()
        case timedelta():
            return value.total_seconds()
        case bytes() | bytearray():
            return value.decode(errors="replace")
        case BaseModel():
            return _plain(value.model_dump(warnings=False))
        case Mapping():
            return {str(_plain(key)): _plain(each) for key, each in value.items()}
        case Set():
            return sorted(
                map(_plain, value), key=lambda each: (0, each) if type(each) in (int, float) else (1, str(each))
            )
    return _plain_object(value)


def _plain_object(value: Any) -> Any:
    if _is_dataclass(value):
        return _plain(_fields(value))
    if hasattr(value, "raise_for_status") and hasattr(value, "status_code"):
        return _plain(_body(value))
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        # Iterating over a data frame gives only its column names.
        return _plain(value.to_dict("records"))
    for method in ("_asdict", "tolist"):
        if hasattr(value, method):
            return _plain(getattr(value, method)())
    if hasattr(value, "keys") and hasattr(value, "__getitem__"):
        return _plain(dict(value))
    return [_plain(each) for each in value] if isinstance(value, Iterable) else str(value)


def _body(response: Any) -> Any:
    if response.status_code >= 300:
        response.raise_for_status()
    try:
        return response.json()
    except ValueError:
        return response.text or None


def _is_dataclass(value: Any) -> bool:
    return dataclasses.is_dataclass(value) and not isinstance(value, type)


def _fields(value: Any) -> Json:
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
