//! Tests through the real binary, on small projects in temporary folders.

mod support;
