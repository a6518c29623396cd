//! Fewer points for a line that has more of them than the chart has pixels.

use super::canvas::Position;

const COLUMN_WIDTH: f64 = 2.0;

/// The two ends, and the highest and the lowest point in each column of pixels. Nothing is averaged, so every peak
/// and dip stays.
pub(super) fn extremes(line: &[Position]) -> Vec<Position> {
    let mut kept: Vec<Position> = line.first().into_iter().copied().collect();
    for column in columns(line) {
        let height = |a: &usize, b: &usize| column[*a].1.total_cmp(&column[*b].1);
        let (top, bottom) =
            ((0..column.len()).min_by(height).unwrap_or(0), (0..column.len()).max_by(height).unwrap_or(0));
        kept.extend([column[top.min(bottom)], column[top.max(bottom)]]);
    }
    kept.extend(line.last());
    kept
}

/// One point for each column: the one that is furthest up, or with `downward` furthest down.
pub(super) fn edge(line: &[Position], downward: bool) -> Vec<Position> {
    let reach = |point: &Position| if downward { point.1 } else { -point.1 };
    columns(line).filter_map(|column| column.iter().copied().max_by(|a, b| reach(a).total_cmp(&reach(b)))).collect()
}

fn columns(line: &[Position]) -> impl Iterator<Item = &[Position]> {
    line.chunk_by(|a, b| (a.0 / COLUMN_WIDTH).floor() == (b.0 / COLUMN_WIDTH).floor())
}
