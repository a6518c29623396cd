//! A progress bar that appears only once a run turns out to be long.

use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

/// Calls `work` with a function to call after each of `total` points.
pub fn show<T>(wanted: bool, total: usize, work: impl FnOnce(&(dyn Fn() + Sync)) -> T) -> T {
    if !wanted || total == 0 || !std::io::stderr().is_terminal() {
        return work(&|| ());
    }
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} points, {elapsed} so far, {eta} left");
    let bar = &ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::hidden())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    std::thread::scope(|scope| {
        let (running, ended) = channel::<()>();
        scope.spawn(move || {
            if ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(PATIENCE / 2);
                ended.recv().unwrap_or_default();
                bar.finish_and_clear();
            }
        });
        let result = work(&|| bar.inc(1));
        drop(running);
        result
    })
}
