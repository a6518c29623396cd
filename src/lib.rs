//! A declarative experiment runner: TOML in, lessons with measured numbers out.

mod diagnostic;
mod experiment;
mod expr;
mod lesson;
mod locale;
mod sim;
mod translation;
