"""Puts a gate in front of an op's function, keeping the signature that Dagster reads."""

import functools
import inspect
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from typing import Any

import dagster as dg

Function = Callable[..., Any]
Gate = Callable[[dg.OpExecutionContext], dg.Failure | None]
"""Raises to stop the whole step. A failure that it returns is raised after the function."""
Events = Callable[[Any], Iterable[Any]]
"""Turns what the running op's function returned into the events that Dagster makes of it."""

_ORIGINAL = "_cdclint_ungated"


def behind_gate(function: Function, gate: Gate, events: Events) -> Function:
    # A component gates ops in place, and may be loaded more than once in a process.
    function = getattr(function, _ORIGINAL, function)

    def then_fail(result: Any, failure: dg.Failure) -> Iterator[Any]:
        yield from events(result)
        raise failure

    def plain(*args: Any, **kwargs: Any) -> Any:
        failure = _pass_through(gate)
        result = function(*args, **kwargs)
        return then_fail(result, failure) if failure else result

    def generator(*args: Any, **kwargs: Any) -> Iterator[Any]:
        yield from plain(*args, **kwargs)

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        failure = _pass_through(gate)
        result = await function(*args, **kwargs)
        return then_fail(result, failure) if failure else result

    async def async_generator(*args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        failure = _pass_through(gate)
        async for event in function(*args, **kwargs):
            yield event
        if failure:
            raise failure

    shapes: list[tuple[Callable[[Any], bool], Function]] = [
        (inspect.isasyncgenfunction, async_generator),
        (inspect.iscoroutinefunction, coroutine),
        (inspect.isgeneratorfunction, generator),
    ]
    wrapper = next((shape for has_shape, shape in shapes if has_shape(function)), plain)
    functools.update_wrapper(wrapper, function)
    setattr(wrapper, _ORIGINAL, function)
    return wrapper


def _pass_through(gate: Gate) -> dg.Failure | None:
    try:
        context = dg.OpExecutionContext.get()
    except dg.DagsterInvariantViolationError:
        return None  # Called directly, as a unit test does.
    return gate(context) if context.has_assets_def else None
