//! What stays on a terminal of all that a program has printed.

use anstream::adapter::strip_str;

const BACKSPACE: char = '\u{8}';

/// Without colour codes, a byte-order mark and what was written over, and with LF line ends.
pub fn as_shown(printed: &str) -> String {
    let printed = printed.trim_start_matches('\u{feff}');
    // Files from old Macs end their lines with a carriage return alone.
    let line_end = if printed.contains('\n') { '\n' } else { '\r' };
    printed.split(line_end).map(last_state).collect::<Vec<_>>().join("\n")
}

/// A progress display draws its line anew after each carriage return, or takes letters back with backspaces.
fn last_state(line: &str) -> String {
    let drawn_last = line.rsplit('\r').find(|drawn| !drawn.is_empty()).unwrap_or_default();
    let mut shown = String::new();
    for part in drawn_last.split(BACKSPACE) {
        shown.pop();
        shown.extend(strip_str(part));
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::as_shown;

    #[test]
    fn only_what_stays_on_the_screen_is_kept() {
        for (printed, shown) in [
            ("\u{feff}a 1\r\n\r\nb 2\r\r\n", "a 1\n\nb 2\n"),
            ("a 1\rb 2\r", "a 1\nb 2\n"),
            ("run 1/2\rrun 2/2\r       \rsize  n\n", "size  n\n"),
            ("lru  17\r\x1b[2Klru  \x1b[1m120\x1b[0m\n50%\r\x1b[K\n", "lru  120\n\n"),
            ("lru  9\u{8}10\u{8}\u{8}120, ğ\u{8} \u{8}\u{8}\u{8}\n\u{8}a", "lru  120\na"),
        ] {
            assert_eq!(as_shown(printed), shown);
        }
    }
}
