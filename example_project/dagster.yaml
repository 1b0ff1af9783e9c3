telemetry:
  enabled: false
nux:
  enabled: false
# Starts runs at once, so the UI needs no daemon.
run_coordinator:
  module: dagster.core.run_coordinator
  class: DefaultRunCoordinator
