//! The curves as an SVG picture: gain over one thread, in speed and in time to depth.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::curves::{Curves, Point};
use crate::stats::Estimate;

const SIZE: (u32, u32) = (960, 420);
const FONT: &str = "sans-serif";
/// Distinct under the common kinds of colour blindness.
const COLOURS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
];
const LINEAR_COLOUR: RGBColor = RGBColor(170, 170, 170);

pub fn svg(curves: &Curves) -> Result<String> {
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        page.fill(&WHITE)?;
        let (left, right) = page.split_horizontally(SIZE.0 / 2);
        draw_panel(&left, "Nodes a second", curves, |point| point.speed_gain)?;
        draw_panel(&right, "Time to depth", curves, |point| point.time_to_depth_gain)?;
        page.present()?;
    }
    Ok(svg)
}

fn draw_panel(
    area: &DrawingArea<SVGBackend, Shift>,
    title: &str,
    curves: &Curves,
    gain: fn(&Point) -> Estimate,
) -> Result<()> {
    let thread_counts: Vec<_> = curves.points(0).map(|point| point.threads as i32).collect();
    let max_threads = thread_counts.last().copied().unwrap_or(1);
    let gains =
        (0..curves.names.len()).flat_map(|engine| curves.points(engine)).map(|point| gain(&point).value);
    let top = 1.15 * gains.fold(max_threads.into(), f64::max);

    let mut chart = ChartBuilder::on(area)
        .caption(title, (FONT, 22))
        .margin(16)
        .x_label_area_size(42)
        .y_label_area_size(52)
        .build_cartesian_2d((0..max_threads + 1).with_key_points(thread_counts), 0.0..top)?;
    chart
        .configure_mesh()
        .x_desc("Threads")
        .y_desc("Speed-up over one thread")
        .y_labels(8)
        .label_style((FONT, 15))
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.08))
        .draw()?;

    let swatch = |style: ShapeStyle| move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style);
    let linear = LineSeries::new([1, max_threads].map(|threads| (threads, threads.into())), LINEAR_COLOUR);
    chart.draw_series(linear)?.label("Linear").legend(swatch(LINEAR_COLOUR.into()));
    for ((engine, name), colour) in curves.names.iter().enumerate().zip(COLOURS.iter().cycle()) {
        let points = || curves.points(engine).map(|point| (point.threads as i32, gain(&point)));
        let line =
            LineSeries::new(points().map(|(threads, gain)| (threads, gain.value)), colour.stroke_width(2));
        chart.draw_series(line)?.label(name).legend(swatch(colour.stroke_width(2)));
        chart.draw_series(points().map(|(threads, Estimate { value, margin })| {
            let margin = margin.unwrap_or(0.0);
            ErrorBar::new_vertical(threads, value - margin, value, value + margin, colour.filled(), 8)
        }))?;
    }
    Ok(chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font((FONT, 15))
        .draw()?)
}
