//! Small changes to plain text that many modules make.

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

/// With one space for each run of white space, and none at either end.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// With a space for each control character, so that it stays on one line and can't steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Without its `%XX` escapes, and with composed letters, as lessons' names have them.
pub fn percent_decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().nfc().collect()
}
