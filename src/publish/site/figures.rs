//! Charts on a page, and the rows that tables and charts offer.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};

use super::frames::FRAMES;
use super::markup::marks::{Chart, Table};
use super::markup::under_table;
use super::words::{self, Words};
use crate::chart::{self, X};
use crate::diagnostic::Problem;
use crate::lesson;
use crate::lesson::document::{Drawing, ShownChart, ShownTable};
use crate::locale::Locale;
use crate::publish::spreadsheet;

/// A longer chart offers its rows only as a file.
const MOST_ROWS_SHOWN: usize = 100;
const IN_DATA: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'&').add(b'<').add(b'>').add(b'?');

pub fn table(shown: &ShownTable, labels: lesson::Words<'_>, words: &Words) -> Table {
    let (results, name) = labels.results.table_owner(&shown.name);
    let records = spreadsheet::table_records(&results.tables[name], lesson::Words { results, ..labels }, " ±");
    Table { label_columns: shown.setting_columns, footer: download(&shown.name, &records, words) }
}

/// `id` is unique in the page.
pub fn chart(shown: &ShownChart, id: &str, locale: &Locale, words: &Words) -> Result<Chart, Problem> {
    let figure = &shown.drawing.figure;
    let values = json!({
        "x": figure.x.label,
        "y": figure.y.label,
        "series": figure.series.iter().map(|series| &series.label).collect::<Vec<_>>(),
        "points": chart::point_values(figure, locale),
    });
    let drawing = json!({ "values": values.to_string(), "drawings": chart::for_page(figure, locale, id)? });
    Ok(Chart { drawing: FRAMES.render_inline("chart", drawing), footer: chart_rows(shown, words) })
}

fn chart_rows(shown: &ShownChart, words: &Words) -> String {
    let Drawing { figure, headings, rows, .. } = &*shown.drawing;
    let table = (rows.len() <= MOST_ROWS_SHOWN).then(|| {
        let rows: Value = rows.iter().map(|row| cells(row)).collect();
        json!({ "label": words.get(words::TABLE), "headings": cells(headings), "rows": rows })
    });
    let under = under_table(&download(&shown.name, &points(figure), words), words);
    FRAMES
        .render_inline("chart-rows", json!({ "summary": words.get(words::CHART_ROWS), "table": table, "under": under }))
}

fn cells(texts: &[String]) -> Value {
    let cell = |(column, text): (usize, &String)| json!({ "text": text, "class": if column == 0 { "label" } else { "end" }, "has_interval": text.contains('±') });
    texts.iter().enumerate().map(cell).collect()
}

/// A record for each point, unrounded.
fn points(figure: &chart::Figure) -> Vec<Vec<String>> {
    let has_intervals = figure.series.iter().flat_map(|series| &series.points).any(|point| point.error.is_some());
    let mut headings = vec![figure.legend_title.as_deref().unwrap_or(""), &figure.x.label, &figure.y.label];
    headings.extend(has_intervals.then_some("±"));
    let mut records = vec![headings.into_iter().map(spreadsheet::escape_formula).collect()];
    for series in &figure.series {
        for point in &series.points {
            let x = match &point.x {
                X::Number(number) => number.to_string(),
                X::Category(name) => spreadsheet::escape_formula(name),
            };
            let mut record = vec![spreadsheet::escape_formula(&series.label), x, point.y.to_string()];
            record.extend(has_intervals.then(|| point.error.map(|error| error.to_string()).unwrap_or_default()));
            records.push(record);
        }
    }
    records
}

/// The file is in the link itself, so it follows the controls and needs no script.
fn download(name: &str, records: &[Vec<String>], words: &Words) -> String {
    // The byte-order mark tells Excel that it is UTF-8.
    let csv = format!("\u{feff}{}", spreadsheet::csv_text(records).unwrap_or_default());
    let data = utf8_percent_encode(&csv, IN_DATA).to_string();
    FRAMES.render_inline("download", json!({ "data": data, "name": name, "text": words.get(words::DOWNLOAD) }))
}
