//! How numbers and names are written.

use plyscale_results::Limits;
use plyscale_results::stats::{Case, Estimate};

/// The most characters of any one name or message that are shown.
const MAX_SHOWN: usize = 400;

/// Three significant digits, and every digit before the point.
pub fn rounded(value: f64) -> String {
    if value.abs() >= 999.5 {
        return format!(
            "{}{}",
            if value < 0.0 { "−" } else { "" },
            whole(value.abs().round() as u64)
        );
    }
    let magnitude = if value == 0.0 { 0.0 } else { significant(value, 3).abs().log10().floor() };
    let decimals = if (-1.0..0.0).contains(&magnitude) { 2.0 } else { 2.0 - magnitude };
    format!("{value:.*}", decimals.clamp(0.0, 9.0) as usize).replace('-', "−")
}

fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// As few digits as show a round number.
pub fn shortest(value: f64) -> String {
    match significant(value, 6) {
        value if value.abs() >= 1000.0 && value.fract() == 0.0 => rounded(value),
        value => value.to_string().replace('-', "−"),
    }
}

/// With commas between thousands.
pub fn whole(value: u64) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", whole(value / 1000), value % 1000),
    }
}

/// With a metric prefix: counts get only the large ones, and seconds only the small.
pub fn prefixed(value: f64, unit: &str, digits: fn(f64) -> String) -> String {
    let prefixes: &[(f64, &str)] = match unit {
        "s" => &[(1.0, ""), (1e-3, "m"), (1e-6, "µ"), (1e-9, "n")],
        _ => &[(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")],
    };
    let fitting = prefixes.iter().find(|(size, _)| value.abs() >= 0.9995 * size);
    let (size, prefix) = fitting.unwrap_or(&(1.0, ""));
    format!("{} {prefix}{unit}", digits(value / size)).trim_end().into()
}

pub fn seconds(value: f64) -> String {
    prefixed(value, "s", rounded)
}

pub fn count(value: f64) -> String {
    if value < 999.5 { tenths(value) } else { prefixed(value, "", rounded) }
}

/// For a mean of whole numbers: one decimal, unless it is 0.
pub fn tenths(value: f64) -> String {
    shortest((10.0 * value).round() / 10.0)
}

pub fn percent(share: f64) -> String {
    let decimals = usize::from(share.abs() < 0.0995 || (0.995..0.9995).contains(&share));
    match format!("{:.decimals$}%", 100.0 * share) {
        zero if zero == "0.0%" && share > 0.0 => "<0.1%".into(),
        zero if zero == "-0.0%" => "0.0%".into(),
        other => other.replace('-', "−"),
    }
}

/// A relative change, with its sign.
pub fn change(share: f64) -> String {
    format!("{:+.1}%", 100.0 * share).replace("-0.0%", "+0.0%").replace('-', "−")
}

/// An estimate and its interval, all with a third decimal if it takes that to tell the ends apart.
pub fn estimate(estimate: Option<Estimate>) -> [Option<String>; 2] {
    let fine: fn(f64) -> String = |value| format!("{value:.3}");
    let interval = estimate.and_then(|estimate| estimate.interval);
    let write = match interval {
        Some((low, high)) if rounded(low) == rounded(high) && fine(low) != fine(high) => fine,
        _ => rounded,
    };
    [
        estimate.map(|estimate| write(estimate.value)),
        interval.map(|(low, high)| format!("{} to {}", write(low), write(high))),
    ]
}

/// A number for a CSV file, without the noise in its last digits. What is unknown is empty.
pub fn cell(value: Option<f64>) -> String {
    let tidy = |value: f64| if value.fract() == 0.0 { value + 0.0 } else { significant(value, 10) };
    value.filter(|value| value.is_finite()).map(|value| tidy(value).to_string()).unwrap_or_default()
}

/// `1 worker`, `4,096 workers`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", whole(count as u64), if count == 1 { "" } else { "s" })
}

/// `a, b and c`; of a long list, the first few.
pub fn list(items: &[impl AsRef<str>]) -> String {
    let mut shown: Vec<String> = items.iter().take(6).map(|item| item.as_ref().into()).collect();
    if items.len() > shown.len() {
        shown.push(format!("{} more", whole((items.len() - shown.len()) as u64)));
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// Each item once, in the order first seen.
pub fn distinct(items: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    items.into_iter().filter(|item| !item.is_empty() && seen.insert(item.clone())).collect()
}

/// A [`list`] of the [`distinct`] items.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    list(&distinct(items))
}

/// The facts under a figure's title.
pub fn dotted(facts: impl IntoIterator<Item = String>) -> String {
    distinct(facts).join(" · ")
}

/// Breaks `words` into lines of at most so many letters.
pub fn wrap(words: &str, letters: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.len() < letters => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

pub fn sentence_case(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A user's text on one line of bounded length, with nothing that XML refuses or a terminal obeys.
pub fn printable(words: &str) -> String {
    let unsafe_letter = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let shown = words.chars().take(MAX_SHOWN).map(|c| if unsafe_letter(c) { ' ' } else { c });
    shown.chain(words.chars().nth(MAX_SHOWN).map(|_| '…')).collect()
}

/// [`printable`], for the inside of an SVG element.
pub fn escaped(words: &str) -> String {
    printable(words).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Says what a mean depth covers, if mates and dead draws left positions out of it.
pub fn depth_coverage(case: &Case) -> Option<String> {
    let covered = case.summary.depth_positions;
    let is_partial = covered < case.searches.all().positions().len();
    (case.has_budget() && is_partial)
        .then(|| format!("depth over {}", counted(covered, "undecided position")))
}

pub fn limits(limits: Limits) -> String {
    let depth = limits.depth.map(|depth| format!("depth {depth}"));
    let nodes = limits.nodes.map(|nodes| format!("{} nodes", whole(nodes)));
    let time =
        limits.movetime_ms.map(|ms| prefixed(ms as f64 / 1e3, "s", shortest) + " a position");
    [depth, nodes, time].into_iter().flatten().collect::<Vec<_>>().join(" or ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_carries_into_the_next_unit() {
        assert_eq!([0.99996, 0.0123, 1234.5].map(seconds), ["1.00 s", "12.3 ms", "1,235 s"]);
        assert_eq!([999_700.0, 12.0, 4.5e9].map(count), ["1.00 M", "12", "4.50 G"]);
        assert_eq!([9.996, 0.5, 0.0123].map(rounded), ["10.0", "0.50", "0.0123"]);
    }

    #[test]
    fn thousands_have_commas_on_both_sides_of_zero() {
        assert_eq!([-1000.0, -500.0, 1000.0].map(shortest), ["−1,000", "−500", "1,000"]);
    }

    #[test]
    fn an_estimate_is_never_rounded_out_of_its_interval() {
        let (resampled_positions, resampled_repeats) = (true, false);
        let interval = Some((0.9968, 0.9981));
        let narrow = Estimate { value: 0.9974, interval, resampled_positions, resampled_repeats };
        assert_eq!(estimate(Some(narrow)).map(Option::unwrap), ["0.997", "0.997 to 0.998"]);
    }

    #[test]
    fn cells_keep_counts_exact_and_leave_the_unknown_empty() {
        let values = [Some(123_456_789_012_345.0), Some(0.1 + 0.2), Some(f64::NAN), None];
        assert_eq!(values.map(cell), ["123456789012345", "0.3", "", ""]);
    }
}
