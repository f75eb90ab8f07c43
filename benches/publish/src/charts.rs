//! SVG charts. They have no background, and only mid-tone colours, so they read on light pages and on dark.

use std::iter;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::Result;
use crate::tables::{figure, thousands};

const WIDTH: u32 = 760;
const INK: RGBColor = RGBColor(0x7A, 0x82, 0x8C);
/// BECS's comes first.
const COLOURS: [RGBColor; 4] = [
    RGBColor(0x2F, 0x81, 0xF7),
    RGBColor(0xD9, 0x73, 0x0D),
    RGBColor(0x2D, 0xA4, 0x4E),
    RGBColor(0xB0, 0x62, 0xD9),
];

fn text(size: u32, side: HPos) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK).pos(Pos::new(side, VPos::Center))
}

/// The least and the greatest of some positive numbers.
fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::MAX, f64::MIN_POSITIVE), |(low, high), value| (low.min(value), high.max(value)))
}

/// Ratios as bars that grow from 1 on a logarithmic axis, so that twice and half are equally long.
pub fn ratios(title: &str, bars: &[(String, f64)]) -> Result<String> {
    const NAMES: i32 = 250;
    let mut svg = String::new();
    {
        let area =
            SVGBackend::with_string(&mut svg, (WIDTH, 50 + 24 * bars.len() as u32)).into_drawing_area();
        area.draw_text(title, &text(20, HPos::Center), (WIDTH as i32 / 2, 16))?;
        let (low, high) = extent(bars.iter().map(|bar| bar.1).chain([1.0, 1.1]));
        let rows = bars.len() as f64;
        let mut chart = ChartBuilder::on(&area)
            .margin_top(40)
            .margin_bottom(10)
            .margin_left(NAMES + if low < 1.0 { 50 } else { 12 })
            .margin_right(50)
            .build_cartesian_2d((low..high).log_scale(), 0.0..rows)?;
        for (row, (name, ratio)) in bars.iter().enumerate() {
            let middle = rows - row as f64 - 0.5;
            let (colour, side, gap) =
                if *ratio >= 1.0 { (COLOURS[0], HPos::Left, 6) } else { (COLOURS[1], HPos::Right, -6) };
            chart.draw_series([Rectangle::new(
                [(1.0, middle + 0.35), (*ratio, middle - 0.35)],
                colour.filled(),
            )])?;
            let (x, y) = chart.backend_coord(&(*ratio, middle));
            area.draw_text(name, &text(16, HPos::Right), (NAMES, y))?;
            area.draw_text(&figure(*ratio), &text(16, side), (x + gap, y))?;
        }
        chart.draw_series(LineSeries::new([(1.0, 0.0), (1.0, rows)], INK))?;
        area.present()?;
    }
    Ok(svg)
}

/// An engine's name and its points.
pub type Line = (&'static str, Vec<(f64, f64)>);

/// The numbers of the series 1, 2, 5, 10, 20 and so on that enclose a range.
fn marks(low: f64, high: f64) -> Vec<f64> {
    let decades = iter::successors(Some(1.0), |decade| Some(decade * 10.0)).take(12);
    let all: Vec<f64> =
        decades.flat_map(|decade| [1.0, 2.0, 5.0].map(|step| step * decade / 1000.0)).collect();
    let first = all.partition_point(|&mark| mark < low).saturating_sub(1);
    let last = all.partition_point(|&mark| mark <= high).clamp(first, all.len() - 1);
    all[first..=last].to_vec()
}

/// Lines on logarithmic axes.
pub fn lines(title: &str, x_name: &str, lines: &[Line]) -> Result<String> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (WIDTH, 340)).into_drawing_area();
        area.draw_text(title, &text(20, HPos::Center), (WIDTH as i32 / 2, 16))?;
        let points = || lines.iter().flat_map(|line| &line.1);
        let ((left, right), (low, high)) = (extent(points().map(|p| p.0)), extent(points().map(|p| p.1)));
        let marks = marks(low, high);
        let y_axis = (marks[0]..marks[marks.len() - 1]).log_scale().with_key_points(marks);
        let mut chart = ChartBuilder::on(&area)
            .margin_top(40)
            .margin_right(120)
            .x_label_area_size(50)
            .y_label_area_size(60)
            .build_cartesian_2d((left..right).log_scale(), y_axis)?;
        chart
            .configure_mesh()
            .axis_style(INK)
            .bold_line_style(INK.mix(0.25))
            .light_line_style(TRANSPARENT)
            .label_style(("sans-serif", 16).into_font().color(&INK))
            .x_labels(6)
            .y_label_formatter(&|&y| if y < 1.0 { y.to_string() } else { thousands(y.round() as usize) })
            .x_label_formatter(&|x| thousands(x.round() as usize))
            .x_desc(x_name)
            .draw()?;
        for (index, ((name, points), colour)) in lines.iter().zip(COLOURS).enumerate() {
            let stroke = colour.stroke_width(if index == 0 { 3 } else { 2 });
            chart.draw_series(LineSeries::new(points.iter().copied(), stroke.filled()).point_size(3))?;
            let (x, y) = (WIDTH as i32 - 100, 56 + 24 * index as i32);
            area.draw(&PathElement::new([(x, y), (x + 22, y)], stroke))?;
            area.draw_text(name, &text(16, HPos::Left), (x + 30, y))?;
        }
        area.present()?;
    }
    Ok(svg)
}
