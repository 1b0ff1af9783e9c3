"""Puts a gate in front of an op's function, keeping the signature that Dagster reads."""

import functools
import inspect
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import dagster as dg


@dataclass(frozen=True, slots=True)
class BlockedAssets:
    failure: dg.Failure | None
    """None where the run did not select the step's blocked assets."""
    logged: Sequence[Any]
    """The gate's events. A run's result lacks those that a step does not yield before it fails."""
    screen: Callable[[Any], Any] | None
    """Where the function still runs for its other assets, what each of its events must pass."""


Function = Callable[..., Any]
Gate = Callable[[dg.OpExecutionContext], BlockedAssets | None]
Events = Callable[[Any], Iterable[Any]]
"""Turns what the running op's function returned into the events that Dagster makes of it."""

_ORIGINAL = "_cdclint_ungated"


def behind_gate(function: Function, gate: Gate, events: Events) -> Function:
    # A component gates ops in place, and may be loaded more than once in a process.
    function = getattr(function, _ORIGINAL, function)

    def then_fail(block: BlockedAssets, result: Any) -> Iterator[Any]:
        yield from block.logged
        if block.screen:
            yield from map(block.screen, events(result))
        if block.failure:
            raise block.failure

    def plain(*args: Any, **kwargs: Any) -> Any:
        block = _pass_through(gate)
        result = function(*args, **kwargs) if not block or block.screen else None
        return then_fail(block, result) if block else result

    def generator(*args: Any, **kwargs: Any) -> Iterator[Any]:
        yield from plain(*args, **kwargs)

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        block = _pass_through(gate)
        result = await function(*args, **kwargs) if not block or block.screen else None
        return then_fail(block, result) if block else result

    async def async_generator(*args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        block = _pass_through(gate)
        for event in block.logged if block else ():
            yield event
        if not block or block.screen:
            async for event in function(*args, **kwargs):
                yield block.screen(event) if block and block.screen else event
        if block and block.failure:
            raise block.failure

    shapes: list[tuple[Callable[[Any], bool], Function]] = [
        (inspect.isasyncgenfunction, async_generator),
        (inspect.iscoroutinefunction, coroutine),
        (inspect.isgeneratorfunction, generator),
    ]
    wrapper = next((shape for has_shape, shape in shapes if has_shape(function)), plain)
    functools.update_wrapper(wrapper, function)
    setattr(wrapper, _ORIGINAL, function)
    return wrapper


def running_context() -> dg.OpExecutionContext | None:
    """None where a function is called directly, as a unit test does."""
    try:
        return dg.OpExecutionContext.get()
    except dg.DagsterInvariantViolationError:
        return None


def _pass_through(gate: Gate) -> BlockedAssets | None:
    context = running_context()
    return gate(context) if context and context.has_assets_def else None
