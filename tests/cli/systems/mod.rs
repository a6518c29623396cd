//! What differs between Linux, macOS and Windows. `.ci/systems` runs these tests under Wine too.

mod files;
mod names;
mod programs;
