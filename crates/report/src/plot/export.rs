//! A figure's files. The PNG and the PDF are made from the SVG, so all three look the same.

use std::sync::LazyLock;

use plyscale_results::as_text;
use resvg::tiny_skia::{Pixmap, Transform};
use svg2pdf::usvg;

use super::{Axis, Figure, Scale, layout};
use crate::{Error, table, text};

const SVG_DPI: f32 = 96.0;
const PNG_DPI: f32 = 192.0;

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Output(format!("can't draw a figure: {cause}"))
}

/// A figure in each of its formats.
pub struct Drawn {
    pub svg: String,
    pub png: Vec<u8>,
    pub pdf: Vec<u8>,
    /// Its points.
    pub csv: Vec<u8>,
}

impl Figure {
    pub fn draw(&self) -> Result<Drawn, Error> {
        static FONTS: LazyLock<usvg::Options> = LazyLock::new(|| {
            let mut options = usvg::Options::default();
            for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
                options.fontdb_mut().load_font_data(font.to_vec());
            }
            options
        });
        let mut svg = String::new();
        layout::draw(self, &mut svg).map_err(failed)?;
        let tree = usvg::Tree::from_str(&svg, &FONTS).map_err(failed)?;
        let page = svg2pdf::PageOptions { dpi: SVG_DPI };
        let pdf = svg2pdf::to_pdf(&tree, Default::default(), page).map_err(failed)?;
        Ok(Drawn { png: png(&tree)?, pdf, csv: self.csv(), svg })
    }

    fn csv(&self) -> Vec<u8> {
        let cell = |axis: &Axis, value: f64| match &axis.scale {
            Scale::Names(names) => {
                // A guide starts before the first name and ends after the last.
                let name = usize::try_from(value.round() as i64).ok().and_then(|i| names.get(i));
                as_text(name.map_or("", String::as_str)).into_owned()
            }
            _ => text::cell(Some(value)),
        };
        let header = ["panel", "series", "source", "x", "y", "low", "high", "note"];
        let rows = self.panels.iter().flat_map(|panel| {
            let points =
                panel.marks.iter().flat_map(|m| m.points.iter().map(move |point| (m, point)));
            points.map(move |(mark, point)| {
                vec![
                    as_text(&panel.title).into_owned(),
                    as_text(&mark.label).into_owned(),
                    mark.source.into(),
                    cell(&panel.x, point.x),
                    cell(&panel.y, point.y),
                    text::cell(point.interval.map(|interval| interval.0)),
                    text::cell(point.interval.map(|interval| interval.1)),
                    point.flag.unwrap_or("").into(),
                ]
            })
        });
        table::csv(std::iter::once(header.map(String::from).into()).chain(rows))
    }
}

fn png(tree: &usvg::Tree) -> Result<Vec<u8>, Error> {
    let scale = PNG_DPI / SVG_DPI;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|n| (n * scale) as u32);
    let mut pixels = Pixmap::new(width, height).ok_or_else(|| failed("it has no area"))?;
    resvg::render(tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());

    // The background is opaque, so premultiplied pixels are already plain ones.
    let rgb: Vec<[u8; 3]> = pixels.data().chunks_exact(4).map(|p| [p[0], p[1], p[2]]).collect();

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    // Stronger compression would take a third of a report's time.
    encoder.set_filter(png::FilterType::Paeth);
    encoder.set_compression(png::Compression::Fast);
    let per_metre = (PNG_DPI / 0.0254).round() as u32;
    let unit = png::Unit::Meter;
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit }));
    encoder
        .write_header()
        .and_then(|mut png| png.write_image_data(rgb.as_flattened()))
        .map_err(failed)?;
    Ok(file)
}
