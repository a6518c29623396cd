mod format;

pub use format::Format;
