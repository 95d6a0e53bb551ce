//! What series are called. A name states a series' own settings, so it never changes as a folder grows.
//! A label states only what sets it apart from the others.

use std::collections::BTreeSet;
use std::path::Path;

use plyscale_results::{Limits, Series, Source};

/// One setting of a series, as a word.
struct Trait {
    key: String,
    word: String,
    /// Whether it is worth saying when nothing is there to compare it with.
    notable: bool,
}

fn traits(series: &Series) -> Vec<Trait> {
    let of = |key: &str, word: String, notable| Trait { key: key.to_owned(), word, notable };
    let mut traits = vec![
        of("algorithm", series.algorithm.clone(), true),
        of("variant", series.variant.clone(), true),
        of("eval", series.eval.clone(), series.eval != "heatmap"),
        of("limits", limits_word(series), true),
    ];
    for (key, value) in &series.options {
        let file_name = Path::new(value).file_name().filter(|_| key == "engine");
        let word = file_name
            .map_or_else(|| format!("{key}={value}"), |name| name.to_string_lossy().into_owned());
        traits.push(of(&format!("set {key}"), word, series.chosen_options.contains_key(key)));
    }
    traits.extend(
        series.profile.iter().map(|profile| of("profile", format!("sim-{}", profile.name), true)),
    );
    traits.retain(|each| !each.word.is_empty());
    traits
}

fn limits_word(series: &Series) -> String {
    match uniform_limits(series) {
        None => "weak".into(),
        Some(Limits { depth, nodes, movetime_ms, clock }) => {
            let words = [
                depth.map(|n| format!("d{n}")),
                nodes.map(|n| format!("n{n}")),
                movetime_ms.map(|n| format!("{n}ms")),
                clock.map(|clock| format!("{clock}s")),
            ];
            words.into_iter().flatten().collect::<Vec<_>>().join("-")
        }
    }
}

/// `None` under weak scaling.
pub fn uniform_limits(series: &Series) -> Option<Limits> {
    let first = series.points.first()?.limits;
    series.points.iter().all(|point| point.limits == first).then_some(first)
}

pub fn automatic(series: &Series) -> String {
    traits(series)
        .into_iter()
        .filter(|each| each.notable)
        .map(|each| each.word)
        .collect::<Vec<_>>()
        .join("-")
}

/// For each series, the words that tell it from the others. The setting named `always` is never left out.
pub fn differences(all: &[Series], always: &str) -> Vec<Vec<String>> {
    let traits: Vec<_> = all.iter().map(traits).collect();
    let settings: BTreeSet<_> =
        traits.iter().flatten().map(|each| (&each.key, &each.word)).collect();
    let mut seen = BTreeSet::new();
    let varying: BTreeSet<_> =
        settings.into_iter().map(|(key, _)| key).filter(|key| !seen.insert(*key)).collect();
    let is_option = |key: &str| key.starts_with("set ");
    // Among a dozen switches, naming every default would bury the one that differs.
    let name_defaults = varying.iter().filter(|key| is_option(key)).count() <= 2;
    let shown = |each: &&Trait| {
        let differs =
            varying.contains(&each.key) && (each.notable || name_defaults || !is_option(&each.key));
        differs || each.key == always || (each.key == "set engine" && !always.is_empty())
    };
    traits
        .iter()
        .map(|own| own.iter().filter(shown).map(|each| each.word.clone()).collect())
        .collect()
}

/// Gives the series of one `[[series]]` table the user's name and label, each followed by what its lists varied.
pub fn name_together(all: &mut [Series], name: Option<&str>, label: Option<&str>) {
    let mixed_sources = all.iter().any(|series| series.source != all[0].source);
    for (words, series) in differences(all, "").into_iter().zip(all) {
        let joined = |first: &str, gap| {
            [first.to_owned()].iter().chain(&words).cloned().collect::<Vec<_>>().join(gap)
        };
        let source = if mixed_sources && series.source == Source::Simulated { "-sim" } else { "" };
        series.name = name.map_or_else(|| automatic(series), |name| joined(name, "-") + source);
        series.label = label.or(name).map(|label| joined(label, " ")).unwrap_or_default();
        (series.named, series.labelled) = (name.is_some(), label.or(name).is_some());
    }
}

/// Labels the series that the user left unlabelled.
pub fn label(all: &mut [Series]) {
    let labels: Vec<_> = differences(all, "variant").iter().map(|words| words.join(" ")).collect();
    let sources: Vec<_> = all.iter().map(|series| series.source).collect();
    for (series, label) in all.iter_mut().zip(&labels).filter(|(series, _)| !series.labelled) {
        let alike = labels
            .iter()
            .zip(&sources)
            .filter(|&(other, &source)| other == label && source == series.source);
        series.label = if alike.count() == 1 { label.clone() } else { series.name.clone() };
    }
}
