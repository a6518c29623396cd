//! Lessons: front matter, Handlebars, tables, charts.

mod chart;
