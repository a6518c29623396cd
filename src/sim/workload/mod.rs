//! Workloads: the operations that a model replays.

/// What is known of a workload before it is built.
#[derive(Debug, Clone, Default)]
pub struct Extent {}

/// A built workload. The default one has no operations.
#[derive(Debug, Default)]
pub struct Workload {}
