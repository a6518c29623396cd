//! Catalogs: extract, merge, validate, apply.

mod merge;
mod po;
