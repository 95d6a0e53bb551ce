//! Axes: their range, and round ticks that fit.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::text;

/// Far enough from the limits of floating point that margins and ticks can't reach them.
const EXTREME: f64 = 1e30;

#[derive(Clone, Debug)]
pub struct Axis {
    pub label: String,
    pub scale: Scale,
    pub unit: Unit,
    /// Values that the axis reaches even if the data doesn't.
    pub reach: Vec<f64>,
    /// Overrides the range that the data would give.
    pub range: Option<(f64, f64)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    Linear,
    /// Logarithmic, with ticks at powers of two.
    Log2,
    Log10,
    /// The values 0, 1, 2… stand for these names.
    Names(Vec<String>),
}

/// How ticks are written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Number,
    Whole,
    /// With a prefix such as k or M.
    Count,
    Seconds,
    /// A fraction, written as a percentage.
    Share,
}

impl Axis {
    pub fn new(label: &str, scale: Scale, unit: Unit) -> Self {
        Axis { label: label.into(), scale, unit, reach: Vec::new(), range: None }
    }

    /// A linear axis that includes zero.
    pub fn from_zero(label: &str, unit: Unit) -> Self {
        Axis::new(label, Scale::Linear, unit).reaching(0.0)
    }

    /// The same with a margin below zero, so that what is drawn there stands clear of the other axis.
    pub fn past_zero(label: &str, unit: Unit) -> Self {
        Axis::new(label, Scale::Linear, unit).reaching(-f64::MIN_POSITIVE)
    }

    pub fn names(label: &str, names: Vec<String>) -> Self {
        Axis::new(label, Scale::Names(names), Unit::Whole)
    }

    pub fn reaching(mut self, value: f64) -> Self {
        self.reach.push(value);
        self
    }

    pub(crate) fn is_log(&self) -> bool {
        matches!(self.scale, Scale::Log2 | Scale::Log10)
    }

    pub(crate) fn can_show(&self, value: f64) -> bool {
        value.abs() < EXTREME && (value > 1.0 / EXTREME || !self.is_log())
    }

    /// Lays the axis over `values`, with at most `room` ticks.
    pub(crate) fn fit(&self, values: &[f64], room: usize, downward: bool) -> Ruler {
        let (low, high) = self.range.unwrap_or_else(|| self.span(values));
        let room = room.max(2);
        let ticks = match &self.scale {
            Scale::Names(names) => {
                let stride = names.len().div_ceil(room).max(1);
                // The last column has the most workers, so it keeps its name.
                let skipped = names.len().saturating_sub(1) % stride;
                (0..)
                    .map(f64::from)
                    .zip(names.iter().cloned())
                    .skip(skipped)
                    .step_by(stride)
                    .collect()
            }
            scale => {
                let mut ticks = match scale {
                    Scale::Log2 => powers(2.0, low, high, room),
                    Scale::Log10 => decades(low, high, room),
                    _ => Vec::new(),
                };
                if ticks.len() < 2
                    || ticks.len() == 2 && self.unit == Unit::Number && high < 4.0 * low
                {
                    let whole = matches!(self.unit, Unit::Whole | Unit::Count);
                    ticks = round_steps(low, high, room, whole && high >= 1.0);
                }
                ticks.iter().map(|&tick| (tick, self.write(tick, &ticks))).collect()
            }
        };
        Ruler { low, high, log: self.is_log(), downward, ticks }
    }

    fn write(&self, tick: f64, all: &[f64]) -> String {
        let decimals = |&tick: &f64| text::shortest(tick).split('.').nth(1).map_or(0, str::len);
        match (self.unit, &self.scale, all.iter().map(decimals).max()) {
            (Unit::Number, Scale::Linear, Some(most @ 1..=9)) => {
                format!("{tick:.most$}").replace('-', "−")
            }
            (Unit::Number, Scale::Log2, _)
                if tick < 1.0 && all.iter().all(|t| t.log2().fract() == 0.0) =>
            {
                format!("1/{}", text::shortest(1.0 / tick))
            }
            _ => self.unit.write(tick),
        }
    }

    /// The range of the values with a margin, except at a zero that the axis starts from.
    fn span(&self, values: &[f64]) -> (f64, f64) {
        if let Scale::Names(names) = &self.scale {
            return (-0.6, names.len() as f64 - 0.4);
        }
        let shown = values.iter().chain(&self.reach).filter(|&&value| self.can_show(value));
        let shown = shown.map(|&value| if self.is_log() { value.ln() } else { value });
        let (low, high) = shown.fold((f64::MAX, f64::MIN), |(l, h), v| (l.min(v), h.max(v)));
        let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
        let margin = match high - low {
            width if width > 1e-9 * high.abs() => 0.04 * width,
            _ if self.is_log() => 0.5,
            _ if high == 0.0 => 1.0,
            _ => 0.1 * high.abs(),
        };
        match self.is_log() {
            true => ((low - margin).exp(), (high + margin).exp()),
            false if low == 0.0 && self.reach.contains(&0.0) => (0.0, high + margin),
            false => (low - margin, high + margin),
        }
    }
}

impl Unit {
    fn write(self, tick: f64) -> String {
        match self {
            _ if tick == 0.0 && self != Unit::Share => "0".into(),
            Unit::Number | Unit::Whole => text::shortest(tick),
            Unit::Count => text::prefixed(tick, "", text::shortest),
            Unit::Seconds => text::prefixed(tick, "s", text::shortest),
            Unit::Share => format!("{}%", text::shortest(100.0 * tick)),
        }
    }
}

/// Multiples of 1, 2 or 5 times a power of ten.
fn round_steps(low: f64, high: f64, room: usize, whole: bool) -> Vec<f64> {
    let least = (high - low) / room as f64;
    let decade = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0].map(|m| m * decade).into_iter().find(|&step| step >= least);
    let step = step.unwrap_or(least).max(if whole { 1.0 } else { f64::MIN_POSITIVE });
    let (first, last) = ((low / step - 1e-9).ceil() as i64, (high / step + 1e-9).floor() as i64);
    (first..=last).take(room + 1).map(|multiple| multiple as f64 * step).collect()
}

fn powers(base: f64, low: f64, high: f64, room: usize) -> Vec<f64> {
    let first = (low.log(base) - 1e-9).ceil() as i32;
    let last = (high.log(base) + 1e-9).floor() as i32;
    let stride = ((last - first + 1).max(1) as usize).div_ceil(room) as i32;
    (first..=last).filter(|power| power % stride == 0).map(|power| base.powi(power)).collect()
}

/// Powers of ten, with their doubles and fivefolds if there is room.
fn decades(low: f64, high: f64, room: usize) -> Vec<f64> {
    let tens = powers(10.0, low / 10.0, high, usize::MAX).into_iter();
    let fine = tens.flat_map(|ten| [ten, 2.0 * ten, 5.0 * ten]);
    let fine: Vec<f64> = fine.filter(|tick| (low..=high).contains(tick)).collect();
    match fine.len() {
        0..3 => Vec::new(),
        count if count <= room => fine,
        _ => powers(10.0, low, high, room),
    }
}

/// An axis fitted to its data, as plotters wants it.
#[derive(Clone)]
pub(crate) struct Ruler {
    low: f64,
    high: f64,
    log: bool,
    downward: bool,
    pub ticks: Vec<(f64, String)>,
}

impl Ruler {
    /// 0 at one end of the axis and 1 at the other.
    pub fn fraction(&self, value: f64) -> f64 {
        let flat = |value: f64| if self.log { value.max(f64::MIN_POSITIVE).ln() } else { value };
        let fraction = (flat(value) - flat(self.low)) / (flat(self.high) - flat(self.low));
        if self.downward { 1.0 - fraction } else { fraction }
    }
}

impl Ranged for Ruler {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.fraction(*value) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let minor = hint.weight().allow_light_points();
        self.ticks.iter().filter(|_| !minor).map(|tick| tick.0).collect()
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Ruler {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|tick| tick.0 == *value);
        tick.map(|tick| tick.1.clone()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(axis: Axis, values: &[f64], room: usize) -> Vec<String> {
        axis.fit(values, room, false).ticks.into_iter().map(|tick| tick.1).collect()
    }

    #[test]
    fn worker_counts_are_whole_and_thin_out() {
        let linear = Axis::new("", Scale::Linear, Unit::Whole);
        assert_eq!(ticks(linear, &[1.0, 2.0], 8), ["1", "2"]);
        let log = Axis::new("", Scale::Log2, Unit::Whole);
        assert_eq!(ticks(log, &[1.0, 4096.0], 5), ["1", "8", "64", "512", "4,096"]);
    }

    #[test]
    fn a_log_axis_passes_over_what_it_cannot_show() {
        let axis = Axis::new("", Scale::Log10, Unit::Seconds);
        let values = [0.0, f64::NAN, -1.0, 0.001, 1.0];
        assert_eq!(ticks(axis, &values, 5), ["1 ms", "10 ms", "100 ms", "1 s"]);
    }

    #[test]
    fn a_single_value_still_has_a_range() {
        for scale in [Scale::Linear, Scale::Log2, Scale::Log10] {
            let ruler = Axis::new("", scale, Unit::Number).fit(&[3.0], 6, false);
            assert!((ruler.fraction(3.0) - 0.5).abs() < 1e-9);
            assert!(ruler.ticks.len() >= 2);
        }
    }
}
