//! Figures as plain data, and their drawing. Nothing here knows about chess or results.

mod axis;
mod canvas;
mod export;
mod figure;
mod layout;
mod legend;
mod marks;
mod panel;
mod style;
mod svg;

pub use axis::{Axis, Scale, Unit};
pub use figure::{Figure, Look, Mark, Panel, Point};
pub use style::{Colour, Line, Pen, palette};
