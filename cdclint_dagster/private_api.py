"""Every use of Dagster that its public API does not cover.

Private modules are imported where they are used, so that the package and
`CdcLintResource.require` still work on a Dagster that has moved them.
"""

import copy
import pkgutil
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import dagster as dg

from cdclint_dagster.wrapping import Gate, behind_gate

if TYPE_CHECKING:
    from dagster._core.definitions.unresolved_asset_job_definition import (
        UnresolvedAssetJobDefinition,
    )

AssetJob: TypeAlias = "UnresolvedAssetJobDefinition"

_NEWEST_TESTED = "1.13.35"
_MOST_RESULTS = 100
_NEEDED_IN_A_RUN = (
    "dagster:AssetsDefinition.subset_for",
    "dagster:AssetsDefinition.node_keys_by_output_name",
    "dagster:DagsterInstance.get_latest_asset_check_evaluation_record",
    "dagster:JobDefinition.asset_layer",
    "dagster:OpExecutionContext.consume_events",
    "dagster:OpExecutionContext.node_handle",
    "dagster._core.definitions.assets.job.asset_layer:AssetLayer.downstream_dep_assets_and_checks",
    "dagster._core.definitions.assets.job.asset_layer:AssetLayer.executable_asset_keys",
    "dagster._core.definitions.assets.job.asset_layer:AssetLayer.get_op_output_handle",
    "dagster._core.execution.plan.compute_generator:validate_and_coerce_op_result_to_iterator",
)
"""The event log's classes are left out: importing them, with SQLAlchemy, would slow every load."""


@contextmanager
def _as_known() -> Iterator[None]:
    try:
        yield
    except (ImportError, AttributeError, TypeError) as error:
        raise dg.DagsterInvalidDefinitionError(
            f"cdclint cannot gate assets on Dagster {dg.__version__}, whose internals differ from "
            f"those of {_NEWEST_TESTED} ({error}). Upgrade cdclint, install "
            f"'dagster<={_NEWEST_TESTED}', or call cdc.require(context) at the top of each asset "
            "instead."
        ) from error


@_as_known()
def verify() -> None:
    """Fail at load, and not in a run, if something that the gate needs has moved."""
    for name in _NEEDED_IN_A_RUN:
        pkgutil.resolve_name(name)


@dataclass(frozen=True, slots=True)
class Asset:
    spec: dg.AssetSpec
    materializable: bool
    parents: Set[dg.AssetKey]
    children: Set[dg.AssetKey]
    definition: dg.AssetsDefinition


@_as_known()
def resolve_assets(definitions: Iterable[Any]) -> dict[dg.AssetKey, Asset]:
    """The graph as Dagster will see it, without needing any resource."""
    from dagster._core.definitions.assets.graph.asset_graph import AssetGraph

    specs = [each for each in definitions if isinstance(each, dg.AssetSpec)]
    others = [each for each in definitions if not isinstance(each, dg.AssetSpec)]
    graph = AssetGraph.from_assets([*others, dg.AssetsDefinition(specs=specs)] if specs else others)
    return {
        node.key: Asset(
            node.to_asset_spec(),
            node.is_materializable,
            node.parent_keys,
            node.child_keys,
            node.assets_def,
        )
        for node in sorted(graph.asset_nodes, key=lambda node: node.key)
    }


@_as_known()
def adopt_targets(defs: dg.Definitions) -> dg.Definitions:
    """List the assets that schedules and sensors hold, and leave those with only a selection.

    The originals would otherwise conflict with their gated copies, or escape the gate.
    """
    assets = list(defs.assets or ())
    known = {key for each in assets if isinstance(each, dg.AssetsDefinition) for key in each.keys}

    def adopt(targets: Iterable[Any]) -> bool:
        held = [asset for target in targets for asset in target.assets_defs]
        assets.extend(asset for asset in held if known.isdisjoint(asset.keys))
        known.update(key for asset in held for key in asset.keys)
        return bool(held)

    schedules = [
        each.with_updated_job(each.job)
        if isinstance(each, dg.ScheduleDefinition) and adopt([each.target])
        else each
        for each in defs.schedules or ()
    ]
    sensors = [
        each.with_updated_jobs(each.jobs) if adopt(each.targets) else each
        for each in defs.sensors or ()
    ]
    return replaced(defs, assets=assets, schedules=schedules, sensors=sensors)


@_as_known()
def replaced(defs: dg.Definitions, **changes: Any) -> dg.Definitions:
    from dagster._record import replace

    return replace(defs, **changes)


@_as_known()
def built_jobs(defs: dg.Definitions) -> list[dg.JobDefinition]:
    """The jobs that already hold their ops, and so would not run a gated copy."""
    schedules = [each for each in defs.schedules or () if isinstance(each, dg.ScheduleDefinition)]
    targets = [each.target for each in schedules]
    targets += [target for sensor in defs.sensors or () for target in sensor.targets]
    jobs = [*(defs.jobs or ()), *(target.resolvable_to_job for target in targets)]
    return [job for job in jobs if isinstance(job, dg.JobDefinition)]


@_as_known()
def ops_in_built_jobs(defs: dg.Definitions) -> set[str]:
    return {node.name for job in built_jobs(defs) for node in job.all_node_defs}


@_as_known()
def assets_in_job(job: dg.JobDefinition) -> set[dg.AssetKey]:
    return set(job.asset_layer.executable_asset_keys)


@_as_known()
def checks_without_inputs(
    op: dg.OpDefinition, specs: Mapping[str, dg.AssetCheckSpec], resources: Mapping[str, Any]
) -> dg.AssetChecksDefinition:
    checks: dg.AssetChecksDefinition = dg.AssetChecksDefinition.create(
        keys_by_input_name={},
        node_def=op,
        check_specs_by_output_name=specs,
        resource_defs=resources,
        can_subset=True,
    )
    return checks


@_as_known()
def rebuilt(asset: dg.AssetsDefinition, **changes: Any) -> dg.AssetsDefinition:
    """Unlike `map_asset_specs`, this adds no input to the op for a new dependency in `specs`."""
    return type(asset).dagster_internal_init(**{**asset.get_attributes_dict(), **changes})


@_as_known()
def gate_in_place(asset: dg.AssetsDefinition, gate: Gate) -> None:
    for op in asset.node_def.iterate_op_defs():
        _put_gate(op, gate)


def _put_gate(op: dg.OpDefinition, gate: Gate) -> None:
    from dagster._core.definitions.decorators.op_decorator import DecoratedOpFunction

    function = op._compute_fn
    if isinstance(function, DecoratedOpFunction):
        op._compute_fn = DecoratedOpFunction(behind_gate(function.decorated_fn, gate, _events))
    else:
        op._compute_fn = behind_gate(function, gate, _events)
    if op.compute_fn is function:
        raise AttributeError("an op no longer runs its _compute_fn")


class GatedCopies:
    """Copies each op or graph once, since Dagster allows a name only one definition."""

    def __init__(self, gate: Gate, resource_keys: Set[str]) -> None:
        self._gate = gate
        self._resource_keys = resource_keys
        self._copies: dict[tuple[int, str], Any] = {}

    @_as_known()
    def of(self, asset: dg.AssetsDefinition) -> dg.AssetsDefinition:
        return rebuilt(asset, node_def=self._node(asset.node_def, asset.node_def.name))

    def _node(self, node: Any, name: str) -> Any:
        if (id(node), name) not in self._copies:
            build = self._graph if isinstance(node, dg.GraphDefinition) else self._op
            self._copies[id(node), name] = build(node, name)
        return self._copies[id(node), name]

    def _op(self, op: Any, name: str) -> dg.OpDefinition:
        gated: dg.OpDefinition = copy.copy(op)
        gated._name = name
        gated._required_resource_keys = op._required_resource_keys | self._resource_keys
        _put_gate(gated, self._gate)
        return gated

    def _graph(self, graph: Any, name: str) -> dg.GraphDefinition:
        # Other graphs may share these nodes. The alias keeps step keys and run config as they are.
        return dg.GraphDefinition(
            name=name,
            description=graph.description,
            node_defs=[self._node(each, f"{each.name}__gated") for each in graph.node_defs],
            dependencies={
                node._replace(name=f"{node.name}__gated", alias=node.alias or node.name): inputs
                for node, inputs in _invocations(graph).items()
            },
            input_mappings=graph.input_mappings,
            output_mappings=graph.output_mappings,
            config=graph.config_mapping,
            tags=graph.tags,
            input_assets=graph.input_assets,
        )


def _invocations(graph: Any) -> dict[dg.NodeInvocation, Any]:
    """A hand-built graph may leave a node that has no inputs out of its dependencies."""
    invoked = {node.name for node in graph.dependencies}
    implied = [dg.NodeInvocation(each.name) for each in graph.node_defs if each.name not in invoked]
    return {**graph.dependencies, **{node: {} for node in implied}}


@_as_known()
def _events(result: Any) -> Iterator[Any]:
    from dagster._core.execution.plan.compute_generator import (
        validate_and_coerce_op_result_to_iterator,
    )

    context = dg.OpExecutionContext.get()
    return validate_and_coerce_op_result_to_iterator(result, context, context.op_def.output_defs)


@_as_known()
def assets_served(context: dg.OpExecutionContext) -> set[dg.AssetKey]:
    """The selected assets that the running op helps to compute."""
    asset = context.assets_def
    if not asset.can_subset or isinstance(asset.node_def, dg.OpDefinition):
        return set(asset.keys)
    downstream = context.job_def.asset_layer.downstream_dep_assets_and_checks
    keys = {key for out in context.op_def.outs for key in downstream(context.node_handle, out)}
    return {key for key in asset.keys if key in keys} if keys else set(asset.keys)


@_as_known()
def asset_outputs(context: dg.OpExecutionContext) -> dict[str, dg.AssetKey]:
    """By output name, every asset of the running op, whether or not it is selected."""
    asset = context.assets_def
    is_op = isinstance(asset.node_def, dg.OpDefinition)
    return dict(asset.node_keys_by_output_name) if is_op else {}


@_as_known()
def evaluates(context: dg.OpExecutionContext, check: dg.AssetCheckKey) -> bool:
    """Whether one of the run's steps has this check as an output."""
    layer, steps = context.job_def.asset_layer, context.run.step_keys_to_execute
    if check not in layer.asset_graph.asset_check_keys:
        return False
    return steps is None or str(layer.get_op_output_handle(check).node_handle) in steps


@_as_known()
def recorded(
    context: dg.OpExecutionContext, check: dg.AssetCheckKey
) -> dg.AssetCheckEvaluation | None:
    """The check's latest result, if that is from this run."""
    record = context.instance.get_latest_asset_check_evaluation_record(check)
    found = record.evaluation if record and record.run_id == context.run_id else None
    return found if isinstance(found, dg.AssetCheckEvaluation) else None  # Else only planned.


@_as_known()
def completed(
    context: dg.OpExecutionContext, check: dg.AssetCheckKey, most: int = _MOST_RESULTS
) -> list[tuple[float, dg.AssetCheckEvaluation]]:
    """The check's recent results from any run, each with its time, the latest first."""
    from dagster._core.storage.asset_check_execution_record import (
        COMPLETED_ASSET_CHECK_EXECUTION_RECORD_STATUSES as STATUSES,
    )

    storage = context.instance.event_log_storage
    records = storage.get_asset_check_execution_history(check, most, status=STATUSES)
    found = ((record.create_timestamp, record.evaluation) for record in records)
    return [(at, each) for at, each in found if isinstance(each, dg.AssetCheckEvaluation)]


@_as_known()
def take_logged(context: dg.OpExecutionContext) -> list[Any]:
    return list(context.consume_events())


@_as_known()
def can_narrow(context: dg.OpExecutionContext) -> bool:
    """Whether the op's function has promised to compute only what its context selects."""
    asset, function = context.assets_def, context.op_def.compute_fn
    reads_selection = callable(function) or function.has_context_arg()
    return asset.can_subset and isinstance(asset.node_def, dg.OpDefinition) and reads_selection


@_as_known()
def narrow(context: dg.OpExecutionContext, held: Collection[dg.AssetKey]) -> None:
    """Take assets out of the running step's selection. Every view of the context follows this."""
    asset = context.assets_def
    subset = asset.subset_for(
        {key for key in asset.keys if key not in held},
        {check for check in asset.check_keys if check.asset_key not in held},
    )
    outputs = {*subset.keys_by_output_name, *subset.check_specs_by_output_name}
    overrides = {"assets_def": subset, "selected_output_names": outputs}
    context.__class__ = type("NarrowedContext", (type(context),), overrides)
    if not context.selected_asset_keys.isdisjoint(held):
        raise AttributeError("a step's selection can no longer be narrowed")


@_as_known()
def has_part(condition: Any, label: str) -> bool:
    """Whether a condition, or a part of it that speaks of the same asset, has this label."""
    return condition.get_label() == label or any(has_part(c, label) for c in condition.children)


@_as_known()
def looks_at_deps(condition: Any, ignored: dg.AssetSelection | None = None) -> bool:
    """Whether a condition may see a parent that `ignored` selects."""
    from dagster._core.definitions.declarative_automation.operators import DepsAutomationCondition

    if isinstance(condition, DepsAutomationCondition):
        ignoring = condition.ignore_selection
        return ignored is None or ignored not in [ignoring, *getattr(ignoring, "operands", ())]
    return any(looks_at_deps(child, ignored) for child in condition.children)


@_as_known()
def looks_past_parents(condition: Any) -> bool:
    """Whether a condition may see assets further up than its own parents."""
    from dagster._core.definitions.declarative_automation.operators import DepsAutomationCondition
    from dagster._core.definitions.declarative_automation.operators.dep_operators import (
        EntityMatchesCondition,
    )

    if not condition.is_serializable or condition.has_rule_condition:
        return True
    if isinstance(condition, DepsAutomationCondition | EntityMatchesCondition):
        through = getattr(condition, "resolves_virtual_deps", False)
        return through or looks_at_deps(condition.operand)
    return any(looks_past_parents(child) for child in condition.children)


@_as_known()
def default_conditions(defs: dg.Definitions) -> list[Any]:
    found = [getattr(sensor, "default_condition", None) for sensor in defs.sensors or ()]
    return [condition for condition in found if condition is not None]


def _place(decl: Any) -> Any:
    """Earlier releases call a component's location its path."""
    return decl.loc if hasattr(decl, "loc") else decl.path


@_as_known()
def build_defs(context: Any, location: Any) -> dg.Definitions:
    build = context.build_defs if hasattr(context, "build_defs") else context.build_defs_at_path
    defs: dg.Definitions = build(location)
    return defs


@_as_known()
def other_components(context: dg.ComponentLoadContext) -> list[tuple[Any, list[type]]]:
    """The largest parts of the tree that do not hold the component being built.

    Each is a location for `build_defs`, with the types of the components in it.
    """
    others, own = [], _place(context.component_decl)
    pending = list(context.component_tree.find_root_decl().iterate_child_component_decls())
    for decl in pending:
        inside = list(decl.iterate_all_component_decls())
        if all(_place(each) != own for each in inside):
            others.append((_place(decl), [each.component_type for each in inside]))
        else:
            pending += decl.iterate_child_component_decls()
    return others


@_as_known()
def post_processed_later(context: dg.ComponentLoadContext) -> bool:
    """Whether the `defs.yaml` of a folder around the component being built may change assets."""
    own = _place(context.component_decl)
    return any(
        _place(decl) != own
        and getattr(getattr(decl, "component_file_model", None), "post_processing", None)
        and any(_place(each) == own for each in decl.iterate_all_component_decls())
        for decl in context.component_tree.find_root_decl().iterate_all_component_decls()
    )
