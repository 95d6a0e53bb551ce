//! Colours, lines and markers. No two series differ by colour alone.

use std::f64::consts::TAU;

pub use plotters::style::RGBColor as Colour;

/// The colours that have a meaning of their own.
pub mod palette {
    use plotters::style::RGBColor;

    pub const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
    pub const MUTED: RGBColor = RGBColor(0x66, 0x66, 0x66);
    pub const GRID: RGBColor = RGBColor(0xe6, 0xe6, 0xe6);
    /// Fills for stacked bars, from dark to light so that they stay apart in grey.
    pub const DARK: RGBColor = RGBColor(0x00, 0x44, 0x88);
    pub const MEDIUM: RGBColor = RGBColor(0xbb, 0x55, 0x66);
    pub const LIGHT: RGBColor = RGBColor(0xdd, 0xaa, 0x33);
    pub const PALE: RGBColor = RGBColor(0xd9, 0xdd, 0xe3);
    /// For bars that stand alone, under dark lines.
    pub const SOFT: RGBColor = RGBColor(0x8f, 0xb8, 0xde);

    pub fn paler(RGBColor(red, green, blue): RGBColor) -> RGBColor {
        let toward_white = |part: u8| u8::MAX - (u8::MAX - part) / 5 * 2;
        RGBColor(toward_white(red), toward_white(green), toward_white(blue))
    }
}

/// Okabe and Ito's colour-blind-safe set without its yellow, then darker tones from Paul Tol's.
const SERIES: [Colour; 12] = [
    Colour(0x00, 0x72, 0xb2),
    Colour(0xd5, 0x5e, 0x00),
    Colour(0x00, 0x9e, 0x73),
    Colour(0xcc, 0x79, 0xa7),
    Colour(0xe6, 0x9f, 0x00),
    Colour(0x56, 0xb4, 0xe9),
    Colour(0x22, 0x22, 0x22),
    Colour(0x88, 0x22, 0x55),
    Colour(0x99, 0x99, 0x33),
    Colour(0x33, 0x22, 0x88),
    Colour(0x88, 0x88, 0x88),
    Colour(0x11, 0x66, 0x33),
];

/// A polygon about a point. With `waist` below 1, every other corner is drawn in, as in a star.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    corners: u8,
    /// In turns, clockwise from the top.
    rotation: f64,
    radius: f64,
    waist: f64,
    stretch: f64,
}

const fn polygon(corners: u8, rotation: f64, radius: f64) -> Marker {
    Marker { corners, rotation, radius, waist: 1.0, stretch: 1.0 }
}

const fn star(tips: u8, rotation: f64) -> Marker {
    Marker { waist: 0.48, ..polygon(2 * tips, rotation, 1.5) }
}

const DISC: Marker = polygon(0, 0.0, 1.0);

/// One more than there are colours, so that pairs don't repeat for a long time.
const MARKERS: [Marker; 13] = [
    DISC,
    polygon(4, 0.125, 1.25),
    polygon(3, 0.0, 1.35),
    polygon(4, 0.0, 1.3),
    polygon(3, 0.5, 1.35),
    star(5, 0.0),
    star(4, 0.125),
    polygon(3, 0.25, 1.35),
    star(4, 0.0),
    polygon(3, 0.75, 1.35),
    Marker { stretch: 1.5, ..polygon(4, 0.125, 1.15) },
    polygon(5, 0.0, 1.15),
    Marker { stretch: 0.7, ..polygon(4, 0.0, 1.2) },
];

impl Marker {
    /// The corners about (0, 0) for a marker of unit size; none for a disc.
    pub(crate) fn outline(self) -> impl Iterator<Item = (f64, f64)> {
        (0..self.corners).map(move |corner| {
            let angle = TAU * (self.rotation + f64::from(corner) / f64::from(self.corners));
            let radius = self.radius * if corner % 2 == 1 { self.waist } else { 1.0 };
            (radius * angle.sin() * self.stretch, -radius * angle.cos() / self.stretch)
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Line {
    Solid,
    Dashed,
    Dotted,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub colour: Colour,
    pub line: Line,
    pub marker: Option<Marker>,
    pub hollow: bool,
    /// Of the marker, against the usual.
    pub size: f64,
}

impl Pen {
    pub const GUIDE: Pen =
        Pen { colour: palette::MUTED, line: Line::Dotted, marker: None, hollow: false, size: 1.0 };

    /// A short upright stroke, which marks one value among many.
    pub const TICK: Pen = Pen {
        colour: palette::INK,
        line: Line::None,
        marker: Some(Marker { stretch: 0.35, ..polygon(4, 0.125, 1.2) }),
        ..Pen::GUIDE
    };

    /// The pen of the series numbered `index`. Dashes and hollow markers mean simulated, always.
    pub fn series(index: usize, simulated: bool) -> Pen {
        Pen {
            colour: SERIES[index % SERIES.len()],
            line: if simulated { Line::Dashed } else { Line::Solid },
            marker: Some(MARKERS[index % MARKERS.len()]),
            hollow: simulated,
            size: 1.0,
        }
    }

    /// Markers alone.
    pub fn unjoined(self) -> Pen {
        Pen { line: Line::None, ..self }
    }

    /// Small discs, for a cloud of points.
    pub fn dots(self) -> Pen {
        Pen { marker: Some(DISC), size: 0.6, ..self.unjoined() }
    }
}
