//! The title and the legend.

use super::canvas::{Anchor, Area, Canvas};
use super::look::{LOOKS, Look};
use super::text::{Block, Font, SMALL, TITLE};
use super::{Figure, Kind};

const AFTER_SWATCH: f64 = 7.0;
const BETWEEN_ITEMS: f64 = 14.0;

/// A series, or with no look the legend's title.
struct Item {
    look: Option<&'static Look>,
    is_dense: bool,
    text: Block,
    width: f64,
}

pub(super) fn draw(canvas: &mut Canvas, figure: &Figure) {
    let (width, room) = (canvas.size.width, canvas.size.room());
    if let Some(title) = &figure.title {
        canvas.paragraph(&TITLE.wrap(title, room), width / 2.0, Anchor::Middle, 10.0);
    }
    if matches!(&figure.series[..], [only] if only.label.is_empty() || only.label == figure.y.label) {
        return;
    }
    let swatch = if figure.kind == Kind::Line { 36.0 } else { 18.0 };
    let title = figure.legend_title.as_ref().map(|title| Font { bold: true, ..SMALL }.wrap(title, room));
    let title = title.map(|text| Item { look: None, is_dense: false, width: text.width(), text });
    let series = figure.series.iter().zip(&LOOKS).map(|(series, look)| {
        let text = SMALL.wrap(&series.label, room - swatch - AFTER_SWATCH);
        Item { look: Some(look), is_dense: series.is_dense(), width: swatch + AFTER_SWATCH + text.width(), text }
    });
    let mut items: Vec<Item> = title.into_iter().chain(series).collect();
    let length = items.iter().map(|item| item.width + BETWEEN_ITEMS).sum::<f64>() - BETWEEN_ITEMS;
    if length <= room {
        draw_row(canvas, &items, (width - length) / 2.0, figure.kind, swatch);
    } else {
        if items[0].look.is_none() {
            canvas.paragraph(&items.remove(0).text, width / 2.0, Anchor::Middle, 3.0);
        }
        // Rows of equal columns, filled evenly.
        let widest = items.iter().map(|item| item.width).fold(0.0, f64::max);
        items.iter_mut().for_each(|item| item.width = widest);
        let most_columns = (((room + BETWEEN_ITEMS) / (widest + BETWEEN_ITEMS)) as usize).max(1);
        let columns = items.len().div_ceil(items.len().div_ceil(most_columns));
        let length = columns as f64 * (widest + BETWEEN_ITEMS) - BETWEEN_ITEMS;
        items.chunks(columns).for_each(|row| draw_row(canvas, row, (width - length) / 2.0, figure.kind, swatch));
    }
    canvas.bottom += 4.0;
}

fn draw_row(canvas: &mut Canvas, items: &[Item], mut x: f64, kind: Kind, swatch: f64) {
    let (mirrored, width) = (canvas.right_to_left, canvas.size.width);
    let place = |x: f64| if mirrored { width - x } else { x };
    let (top, middle) = (canvas.bottom, canvas.bottom + SMALL.line_height() / 2.0);
    for item in items {
        let (start, end) = (place(x), place(x + swatch));
        match (item.look, kind) {
            (Some(look), Kind::Line) => {
                let ends = [(start, middle), (end, middle)];
                canvas.add(if item.is_dense { look.dense_line(ends) } else { look.line(ends) });
                canvas.add(look.markers([(start.midpoint(end), middle)]));
            }
            (Some(look), Kind::Bar) => {
                canvas.add(look.bar(Area::between((start, middle - 6.5), (end, middle + 6.5)), &canvas.id_prefix))
            }
            (None, _) => {}
        }
        let indent = item.look.map_or(0.0, |_| swatch + AFTER_SWATCH);
        canvas.text(&item.text, (place(x + indent), top), if mirrored { Anchor::End } else { Anchor::Start });
        x += item.width + BETWEEN_ITEMS;
    }
    canvas.bottom += items.iter().map(|item| item.text.height()).fold(SMALL.line_height(), f64::max) + 4.0;
}
