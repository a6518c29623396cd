//! Charts on a page, and the rows that tables and charts offer.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::html::{attribute, escape};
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
    let Drawing { figure, headings, rows, .. } = &*shown.drawing;
    let mut table = String::new();
    if rows.len() <= MOST_ROWS_SHOWN {
        let label = attribute("aria-label", words.get(words::TABLE));
        table = format!("<div class=\"scroller\" role=\"group\" tabindex=\"0\"{label}><table><thead>");
        table += &html_row("th", headings);
        table += "</thead><tbody>";
        table.extend(rows.iter().map(|row| html_row("td", row)));
        table += "</tbody></table></div>";
    }
    let footer = format!(
        "<details class=\"rows\"><summary>{}</summary><div class=\"table\">{table}{}</div></details>",
        words.html(words::CHART_ROWS),
        under_table(&download(&shown.name, &points(figure), words), words)
    );
    let values = serde_json::json!({
        "x": figure.x.label,
        "y": figure.y.label,
        "series": figure.series.iter().map(|series| &series.label).collect::<Vec<_>>(),
        "points": chart::point_values(figure, locale),
    });
    let (values, drawings) = (attribute("data-values", &values.to_string()), chart::for_page(figure, locale, id)?);
    Ok(Chart { drawing: format!("<span class=\"chart\"{values}>{drawings}</span>"), footer })
}

fn html_row(element: &str, cells: &[String]) -> String {
    let mut html = "<tr>".to_owned();
    for (column, cell) in cells.iter().enumerate() {
        let class = if column == 0 { "label" } else { "end" };
        let direction = if cell.contains('±') { " dir=\"ltr\"" } else { "" };
        html += &format!("<{element} class=\"{class}\"{direction}>{}</{element}>", escape(cell));
    }
    html + "</tr>"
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
    let file = attribute("download", &format!("{name}.csv"));
    let data = utf8_percent_encode(&csv, IN_DATA);
    format!("<a href=\"data:text/csv;charset=utf-8,{data}\"{file}>{}</a>", words.html(words::DOWNLOAD))
}
