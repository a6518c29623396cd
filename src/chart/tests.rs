use std::process::Command;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use svg::node::Attributes;
use svg::parser::Event;

use super::canvas::Area;
use super::text::Font;
use super::{Axis, Figure, Kind, Point, Series, X, draw, for_page};
use crate::locale::Format;
use crate::locale::{Locale, Unit};

fn axis(label: &str) -> Axis {
    Axis { label: label.to_owned(), log: false, format: Format::default() }
}

fn percent(label: &str) -> Axis {
    Axis { format: Format { percent: true, ..Format::default() }, ..axis(label) }
}

fn log(label: &str) -> Axis {
    Axis { log: true, ..axis(label) }
}

/// A series for each of `labels`, which `|` parts. `y` gives a value and its error from the series and the point.
fn figure(kind: Kind, axes: [Axis; 2], labels: &str, xs: &[X], y: impl Fn(f64, f64) -> (f64, f64)) -> Figure {
    let point = |series: usize, (index, x): (usize, &X)| {
        let (y, error) = y(series as f64, index as f64);
        Point { x: x.clone(), y, error: (error > 0.0).then_some(error) }
    };
    let series = labels.split('|').enumerate().map(|(series, label)| Series {
        label: label.to_owned(),
        points: xs.iter().enumerate().map(|x| point(series, x)).collect(),
    });
    let [x, y_axis] = axes;
    Figure {
        kind,
        title: None,
        description: "…".to_owned(),
        x,
        y: y_axis,
        legend_title: None,
        series: series.collect(),
    }
}

fn titled(title: &str, legend: &str, figure: Figure) -> Figure {
    Figure { title: Some(title.to_owned()), legend_title: Some(legend.to_owned()), ..figure }
}

fn numbers(xs: impl IntoIterator<Item = f64>) -> Vec<X> {
    xs.into_iter().map(X::Number).collect()
}

fn names(names: &str) -> Vec<X> {
    names.split('|').map(|name| X::Category(name.to_owned())).collect()
}

fn drawn(figure: &Figure, tag: &str) -> String {
    draw(figure, &Locale::new(tag).unwrap()).unwrap()
}

/// The wide drawing for a page, and the narrow one.
fn drawn_for_page(figure: &Figure, tag: &str) -> Vec<String> {
    let html = for_page(figure, &Locale::new(tag).unwrap(), "c").unwrap();
    html.split_inclusive("</svg>").map(str::to_owned).collect()
}

fn in_unit(unit: Unit, axis: Axis) -> Axis {
    Axis { format: Format { unit: Some(unit), digits: Some(1), ..Format::default() }, ..axis }
}

/// Noisy hit ratios over 20,000 windows. The first series has one window at 0 and one at 1.
fn windows() -> Figure {
    let ratio = |s: f64, i: f64| match (s, i) {
        (0.0, 7001.0) => 0.0,
        (0.0, 15_003.0) => 1.0,
        _ => 0.75 - s / 8.0 - 0.4 * libm::exp(-(i % 12e3) / 900.0) + 0.05 * libm::sin(i * i) * libm::sin(i / 7.0),
    };
    let reads = numbers((0..20_000).map(|i| f64::from(i) * 50.0));
    figure(Kind::Line, [axis("reads"), percent("hit ratio")], "ARC|LRU|FIFO", &reads, |s, i| (ratio(s, i), 0.0))
}

/// Each figure as a file and for a phone.
fn gallery() -> Vec<String> {
    figures().iter().flat_map(|(tag, figure)| [drawn(figure, tag), drawn_for_page(figure, tag).remove(1)]).collect()
}

fn figures() -> Vec<(&'static str, Figure)> {
    use Kind::{Bar, Line};
    let policies = "LRU|FIFO|rastgele|TTL|CLOCK|LFU|SIEVE|S3-FIFO|ARC|Belady";
    let german = "Zurückschreiben mit verzögerter Sammelübertragung|Durchschreiben|\
        Zwischenspeicherumgehungsschreibverfahren|Ungültigmachen";
    let long = "Anteil der Lesezugriffe, die trotz vorzeitiger Auffrischung auf die Datenbank \
        warten mussten, über alle Läufe";
    let capacities = numbers([1e3, 3e3, 1e4, 3e4, 1e5, 3e5]);
    let curve = |s: f64, i: f64| (0.95 - 0.7 / (1.0 + i * (0.3 + s / 6.0)) - 0.1 / (1.0 + s), 0.0);
    [
        (
            "tr",
            titled(
                "Kapasite büyüdükçe isabet artar",
                "tahliye",
                figure(Line, [log("kapasite (girdi)"), percent("isabet oranı")], policies, &capacities, curve),
            ),
        ),
        (
            "tr",
            figure(
                Line,
                [axis("tazeleme eşiği"), axis("istek")],
                "bekleyen|kaynağa giden",
                &numbers([0.0, 0.25, 0.5, 0.75, 0.9]),
                |s, i| (57_815.0 + (s - 0.4) * 9e3 * i, 3e3),
            ),
        ),
        (
            "de",
            titled(
                long,
                "Art des Absturzes",
                figure(
                    Bar,
                    [axis("Schreibstrategie"), percent(long)],
                    "Prozessabbruch|Stromausfall",
                    &names(german),
                    |s, i| (0.1 + 0.07 * i + s / 9.0, 0.02),
                ),
            ),
        ),
        (
            "de",
            figure(Line, [axis(long), log(long)], german, &numbers([1e9, 2e9, 5e9]), |s, i| {
                (libm::exp10(s + i - 3.0), 0.004)
            }),
        ),
        (
            "en",
            titled(
                "Gain over no cache",
                "policy",
                figure(
                    Bar,
                    [axis("workload"), axis("gain (ms)")],
                    "LRU|SIEVE|ARC|Belady",
                    &names("Zipf|one long scan|phases that shift"),
                    |s, i| (4.0 + 2.0 * s - 3.5 * i, 0.6),
                ),
            ),
        ),
        (
            "ru",
            figure(
                Bar,
                [axis("нагрузка"), log("число промахов")],
                policies,
                &names("широкая|смешанная|журнал"),
                |s, i| (30.0 + 900.0 * s * s * (i + 0.1), 40.0),
            ),
        ),
        (
            "ja",
            titled(
                &"キャッシュの容量と命中率の関係、".repeat(4),
                "方式",
                figure(
                    Bar,
                    [axis("書き込み方式"), percent("命中率")],
                    "通常|停電のあと",
                    &names("ライトスルー方式で書き込む場合|ライトバック|無効化のみ|迂回"),
                    curve,
                ),
            ),
        ),
        (
            "ar-EG",
            titled(
                "نسبة الإصابة حسب السعة (LRU)",
                "السياسة",
                figure(
                    Line,
                    [axis("السعة (بالمدخلات)"), percent("نسبة الإصابة")],
                    "الأقدم استخدامًا|عشوائي|الأمثل",
                    &numbers([0.0, 500.0, 1e3, 2e3]),
                    curve,
                ),
            ),
        ),
        (
            "hi",
            figure(
                Line,
                [axis("अनुरोधों की संख्या"), axis("विलंब")],
                "पहला|दूसरा",
                &numbers((0..5000).map(|i| f64::from(i) * 400.0)),
                |s, i| (libm::sin(i / 400.0 + s), 0.15),
            ),
        ),
        ("en", figure(Line, [axis("x"), axis("y")], "", &numbers([3.0]), |_, _| (7.0, 0.0))),
        (
            "fr",
            figure(Line, [log("énorme"), axis("infime")], "", &numbers([1e3, 1e20, 1e40]), |_, i| {
                (1e-15 * (i - 0.5), 0.0)
            }),
        ),
        (
            "en",
            figure(Line, [axis("write policy"), axis("misses")], "a|b", &names(german), |s, i| {
                (900.0 + s + i * i, 0.0)
            }),
        ),
        ("en", windows()),
        (
            "ar",
            figure(
                Bar,
                [axis("الحمل"), in_unit(Unit::Bytes, axis("الحجم"))],
                "الأول|الثاني|الثالث",
                &names("واسع|ضيق"),
                |s, i| (4e8 * (1.0 + s + i), 0.0),
            ),
        ),
    ]
    .into()
}

fn attribute(attributes: &Attributes, name: &str) -> f64 {
    attributes[name].parse().unwrap()
}

/// Each line of text in the file, and the room that it is thought to take.
fn texts(svg: &str) -> Vec<(String, Area)> {
    let events: Vec<Event> = svg::read(svg).unwrap().collect();
    let text = |pair: &[Event]| {
        let [Event::Tag("text", _, attributes), Event::Text(text)] = pair else { return None };
        let font = Font { size: attribute(attributes, "font-size"), bold: attributes.contains_key("font-weight") };
        let (width, y) = (font.width(text), attribute(attributes, "y"));
        let before = attributes.get("text-anchor").map_or(0.0, |anchor| if *anchor == "end" { 1.0 } else { 0.5 });
        let left = attribute(attributes, "x") - before * width;
        let corners = [(left, y - 0.9 * font.size), (left + width, y + 0.25 * font.size)];
        let [a, b] = corners.map(|(x, y)| if attributes.contains_key("transform") { (y, -x) } else { (x, y) });
        Some(((*text).to_owned(), Area::between(a, b)))
    };
    events.windows(2).filter_map(text).collect()
}

fn assert_apart_and_inside(svg: &str, texts: &[(String, Area)]) {
    let Some(Event::Tag("svg", _, root)) = svg::read(svg).unwrap().next() else { panic!("{svg}") };
    assert!(texts.len() >= 2 && !svg.contains("NaN") && !svg.contains("inf,"), "{svg}");
    for (index, (text, a)) in texts.iter().enumerate() {
        let inside = a.left >= 2.0
            && a.top >= 2.0
            && a.right() <= attribute(&root, "width") - 2.0
            && a.bottom() <= attribute(&root, "height");
        assert!(inside, "{text:?} is clipped: {a:?}");
        for (other, b) in &texts[..index] {
            let apart = a.right() <= b.left || b.right() <= a.left || a.bottom() <= b.top || b.bottom() <= a.top;
            assert!(apart, "{text:?} at {a:?} overlaps {other:?} at {b:?}");
        }
    }
}

fn words(figure: &Figure, tag: &str) -> String {
    texts(&drawn(figure, tag)).into_iter().map(|(text, _)| text).collect::<Vec<_>>().join(" ")
}

#[test]
fn no_text_is_clipped_or_overlaps() {
    gallery().iter().for_each(|svg| assert_apart_and_inside(svg, &texts(svg)));
}

#[test]
fn ticks_are_round_and_in_the_lesson_s_language() {
    let line = figure(Kind::Line, [log("x"), percent("y")], "", &numbers([100.0, 2e3]), |_, i| (0.9 + i / 50.0, 0.0));
    assert_eq!(words(&line, "tr"), "y %90,0 %90,5 %91,0 %91,5 %92,0 100 200 500 1.000 2.000 x");
    let extreme = figure(Kind::Line, [axis("x"), log("y")], "", &numbers([1.0, 2.0]), |_, i| (1e20 + 4e20 * i, 0.0));
    assert_eq!(words(&extreme, "en"), "y 1×10²⁰ 2×10²⁰ 5×10²⁰ 1 2 x");
}

#[test]
fn bars_start_at_zero_and_are_as_long_as_their_values() {
    let bars = figure(Kind::Bar, [axis("x"), axis("y")], "", &names("a|b"), |_, i| (80.0 + 20.0 * i, 0.0));
    assert_eq!(words(&bars, "en"), "y 0 20 40 60 80 100 a b x");
    let svg = drawn(&bars, "en");
    let heights = svg::read(&svg).unwrap().filter_map(|event| match event {
        Event::Tag("rect", _, attributes) if !attributes.contains_key("rx") => Some(attribute(&attributes, "height")),
        _ => None,
    });
    assert_eq!(heights.collect::<Vec<_>>(), [240.0, 300.0]);
}

#[test]
fn ticks_are_round_in_their_unit() {
    let ticks = |y: Axis, low: f64, high: f64| {
        let line = figure(Kind::Line, [axis("x"), y], "", &numbers([1.0, 2.0]), |_, i| (low + (high - low) * i, 0.0));
        words(&line, "tr").replace(" 1 2 x", "")
    };
    assert_eq!(ticks(in_unit(Unit::Bytes, axis("y")), 0.0, 2.4e9), "y 0 B 500 MB 1 GB 1,5 GB 2 GB 2,5 GB");
    assert_eq!(
        ticks(in_unit(Unit::BinaryBytes, axis("y")), 0.0, 1.3e9),
        "y 0 B 256 MiB 512 MiB 768 MiB 1 GiB 1,25 GiB"
    );
    assert_eq!(ticks(in_unit(Unit::BinaryBytes, log("y")), 600.0, 4e3), "y 512 B 1 KiB 2 KiB 4 KiB");
    assert_eq!(ticks(in_unit(Unit::Milliseconds, axis("y")), 0.0, 1.9), "y 0 ms 0,5 ms 1,0 ms 1,5 ms 2,0 ms");
}

/// The attributes of each element of this name.
fn elements(svg: &str, name: &str) -> Vec<Attributes> {
    let named = |event| match event {
        Event::Tag(tag, _, attributes) if tag == name => Some(attributes),
        _ => None,
    };
    svg::read(svg).unwrap().filter_map(named).collect()
}

#[test]
fn a_line_of_thousands_of_points_is_small_and_keeps_its_peaks() {
    let svg = drawn(&windows(), "en");
    assert!(svg.len() < 30_000, "{}", svg.len());
    let paths = elements(&svg, "path");
    let line = paths.iter().filter(|path| path["stroke"] == "#0072b2").max_by_key(|path| path["d"].len()).unwrap();
    let heights = line["d"].split(' ').map(|point| point.split_once(',').unwrap().1.parse::<f64>().unwrap());
    let (top, bottom) = heights.fold((f64::MAX, 0.0_f64), |(top, bottom), y| (top.min(y), bottom.max(y)));
    assert_eq!(bottom - top, super::WIDE.plot_height);
    assert_eq!(line["stroke-dasharray"], "none");
}

#[test]
fn bars_run_the_way_of_their_legend() {
    let bars = figure(Kind::Bar, [axis("x"), axis("y")], "a|b", &names("c"), |_, _| (1.0, 0.0));
    for (tag, first_is_left) in [("en", true), ("ar", false)] {
        let rectangles = elements(&drawn(&bars, tag), "rect");
        let marks = rectangles.iter().filter(|rect| rect.contains_key("stroke") && !rect.contains_key("rx"));
        let lefts: Vec<f64> = marks.map(|rect| attribute(rect, "x")).collect();
        assert_eq!([lefts[0] < lefts[1], lefts[2] < lefts[3]], [first_is_left; 2], "{tag}");
    }
}

#[test]
fn every_dark_colour_has_a_light_one_for_a_dark_page() {
    let drawings = figures().into_iter().flat_map(|(tag, figure)| drawn_for_page(&figure, tag)).collect::<String>();
    for (at, _) in drawings.match_indices("=\"#") {
        let (name, colour) = (drawings[..at].rsplit(' ').next().unwrap(), &drawings[at + 2..at + 9]);
        let [red, green, blue] = [1, 3, 5].map(|at| f64::from(u8::from_str_radix(&colour[at..at + 2], 16).unwrap()));
        let shows_on_both = (100.0..200.0).contains(&(0.3 * red + 0.59 * green + 0.11 * blue));
        assert!(shows_on_both || super::PAGE_CSS.contains(&format!("{name}: light-dark({colour},")), "{name} {colour}");
    }
}

#[test]
fn text_stays_text() {
    let text = "</text><script>&\u{0}\u{1b}\u{ffff}]]>";
    let mut chart = figure(Kind::Bar, [axis(text), axis(text)], &format!("{text}|b"), &names(text), |_, _| (1.0, 0.0));
    chart.description = text.to_owned();
    let svg = drawn(&titled(text, text, chart), "en");
    assert!(!svg.contains("<script") && !svg.contains(['\0', '\u{1b}', '\u{ffff}']) && svg.ends_with("</svg>\n"));
    assert_eq!(svg.matches("&lt;/text&gt;&lt;script&gt;&amp;]]&gt;").count(), 8);
}

#[test]
fn what_cannot_be_read_is_refused() {
    let one = |_, _| (1.0, 0.0);
    let many = |count: usize| (0..count).map(|n| n.to_string()).collect::<Vec<_>>().join("|");
    for (figure, message) in [
        (figure(Kind::Line, [log("x"), axis("y")], "", &numbers([0.0]), one), "log axis `x`"),
        (figure(Kind::Bar, [axis("x"), log("y")], "", &names("a"), |_, _| (-1.0, 0.0)), "log axis `y`"),
        (figure(Kind::Line, [axis("x"), axis("y")], "", &numbers([f64::MAX]), one), "too large"),
        (figure(Kind::Line, [axis("x"), axis("y")], "", &[], one), "no points"),
        (figure(Kind::Line, [axis("x"), axis("y")], &many(11), &names("a"), one), "11 series"),
        (figure(Kind::Bar, [axis("x"), axis("y")], "", &names(&many(61)), one), "61 categories"),
        (figure(Kind::Bar, [axis("x"), axis("y")], &many(5), &names(&many(50)), one), "250 bars"),
    ] {
        let problem = draw(&figure, &Locale::new("en").unwrap()).unwrap_err();
        assert!(problem.message.contains(message) && problem.hint.is_some(), "{problem}");
    }
}

/// A start and a step, from equal and nearly equal values to the ends of what a float holds.
fn any_values() -> impl Strategy<Value = (f64, f64)> {
    let size = prop_oneof![-9.0..14.0, -322.0..290.0].prop_map(libm::exp10);
    let step = select(&[0.0, 1e-12, 1e-9, 1e-6, 0.01, 0.3, 1.0, -0.7, 40.0, 1e6][..]);
    (size, step, select(&[1.0, -1.0, 0.0][..])).prop_map(|(size, step, sign)| (size * sign, size * step))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 300, failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_figure_fits(
        labels in vec("[a-dW命]{1,9}( [a-d]{1,9}){0,2}|[a-dW命 ]{20,150}", 14),
        (series, points, shape) in (1..=10usize, 1..=14usize, 0..3),
        (xs, ys, flags) in (any_values(), any_values(), any::<[bool; 5]>()),
        tag in select(&["tr", "fr", "hi", "ar-EG"][..]),
    ) {
        let any_axis = |label: &str, (start, step): (f64, f64), log: bool, in_percent: bool| Axis {
            log: log && start > 0.0 && step >= 0.0,
            ..if in_percent { percent(label) } else { axis(label) }
        };
        let axes = [any_axis(&labels[13], xs, flags[0], flags[1]), any_axis(&labels[12], ys, flags[2], flags[3])];
        let x = if shape == 0 { numbers((0..points).map(|i| xs.0 + xs.1 * i as f64)) } else { names(&labels[..points].join("|")) };
        let error = if flags[4] { ys.1.abs() } else { 0.0 };
        let kind = if shape == 2 { Kind::Bar } else { Kind::Line };
        let chart = figure(kind, axes, &labels[..series].join("|"), &x, |s, i| (ys.0 + ys.1 * (s + i), error));
        for svg in drawn_for_page(&titled(&labels[11], &labels[10], chart), tag) {
            assert_apart_and_inside(&svg, &texts(&svg));
        }
    }
}

/// The estimates are judged by real fonts: the ones asked for, and a wide one that a system may have instead.
#[test]
#[ignore = "needs Chromium"]
fn no_text_is_clipped_or_overlaps_in_a_browser() {
    // A text's box is as high as the tallest font on its line, which is well above its letters.
    const MEASURE: &str =
        "<script>document.body.textContent = JSON.stringify([...document.querySelectorAll('svg')].map(
        svg => [...svg.querySelectorAll('text')].map(text => {
            const [box, frame] = [text, svg].map(element => element.getBoundingClientRect());
            const [width, height] = text.hasAttribute('transform') ? [14, box.height] : [box.width, 14];
            return [text.textContent, box.x - frame.x + (box.width - width) / 2,
                box.y - frame.y + (box.height - height) / 2, width, height];
        })))</script>";
    let mut charts = gallery();
    charts.extend(gallery().iter().map(|svg| svg.replace("Helvetica", "DejaVu Sans")));
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("charts.html");
    std::fs::write(&page, format!("<!doctype html><meta charset=utf-8><body>{}{MEASURE}", charts.concat())).unwrap();
    // Chromium won't start as root with its sandbox on.
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let output = Command::new("chromium")
        .args(["--headless", "--disable-background-networking", "--dump-dom"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .arg(&page)
        .output()
        .unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    let json = dom.split_once("<body>").and_then(|(_, body)| body.split_once("</body>")).unwrap().0;
    let measured: Vec<Vec<_>> = serde_json::from_str(json).unwrap();
    assert_eq!(measured.len(), charts.len());
    for (svg, boxes) in charts.iter().zip(measured) {
        let area = |(text, left, top, width, height)| (text, Area { left, top, width, height });
        assert_apart_and_inside(svg, &boxes.into_iter().map(area).collect::<Vec<_>>());
    }
}
