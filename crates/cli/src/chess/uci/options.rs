//! The options that a UCI client can set, and the configuration that they describe.

use std::time::Duration;

use plyscale_engine::{Algorithm, Config, Eval, Family, Kind, MOST_WORKERS, Registry};

const DEFAULT_OVERHEAD: Duration = Duration::from_millis(10);
const MOST_OVERHEAD_MS: u64 = 10_000;
/// How UCI writes a string with nothing in it.
const EMPTY: &str = "<empty>";
/// Options of the configuration that clients know by another name.
const HASH: (&str, &str) = ("Hash", "hash");
const PATHS: [(&str, &str); 2] = [("BookFile", "book"), ("SyzygyPath", "syzygy")];
/// What `serial` turns into when a client asks for threads: the first that suits the algorithm.
const STAND_INS: [&str; 3] = ["lazy-smp", "ybwc", "loop"];

#[derive(Clone, PartialEq)]
pub struct Options {
    chosen: Config,
    pub overhead: Duration,
}

impl Options {
    pub fn new(chosen: Config) -> Self {
        Self { chosen, overhead: DEFAULT_OVERHEAD }
    }

    /// The configuration to run. Most clients know `Threads` but nothing of variants.
    pub fn config(&self, registry: &Registry) -> Config {
        let is_serial =
            registry.variant(&self.chosen.variant).is_ok_and(|v| v.family == Family::Serial);
        let stand_ins = STAND_INS.iter().filter(|_| is_serial && self.chosen.workers > 1);
        let mut configs =
            stand_ins.map(|&name| Config { variant: name.into(), ..self.chosen.clone() });
        configs.find(|config| registry.check(config).is_ok()).unwrap_or_else(|| self.chosen.clone())
    }

    /// The `option` lines, with the present values as defaults. Clients set options in this order,
    /// so each comes after those that decide whether it is valid.
    pub fn declarations(&self, registry: &Registry) -> anyhow::Result<Vec<String>> {
        let checked = registry.check(&self.config(registry))?;
        let Config { algorithm, variant, workers, options, .. } = &self.chosen;
        let variants = registry.variants().iter().map(|variant| variant.name);
        let hash =
            registry.settings(&self.chosen)?.into_iter().find(|setting| setting.name == HASH.1);
        let Some(Kind::Number { min, max, .. }) = hash.map(|setting| setting.kind) else {
            unreachable!("every variant has a table size")
        };
        let others = options.iter().filter(|(key, _)| !has_own_name(key));
        let others: Vec<String> = others.map(|(key, value)| format!("{key}={value}")).collect();

        let mut lines = vec![
            combo("Algorithm", algorithm.name(), Algorithm::ALL.map(Algorithm::name)),
            combo("Evaluator", checked.eval.name(), Eval::ALL.map(Eval::name)),
            combo("Variant", variant, variants),
            format!("Threads type spin default {workers} min 1 max {MOST_WORKERS}"),
            format!("{} type spin default {} min {min} max {max}", HASH.0, checked.options[HASH.1]),
            format!(
                "Move Overhead type spin default {} min 0 max {MOST_OVERHEAD_MS}",
                self.overhead.as_millis()
            ),
            "Ponder type check default false".into(),
        ];
        lines.extend(
            PATHS.map(|(name, key)| string(name, options.get(key).map_or("", String::as_str))),
        );
        lines.push(string("Options", &others.join(", ")));
        Ok(lines.iter().map(|line| format!("option name {line}")).collect())
    }

    /// These options with one changed. Whether they still go together is for the registry to say.
    pub fn with(&self, name: &str, value: &str) -> anyhow::Result<Self> {
        let mut changed = self.clone();
        let config = &mut changed.chosen;
        let value = if value == EMPTY { "" } else { value };
        let number =
            || value.parse::<u64>().map_err(|_| anyhow::anyhow!("{value:?} is not a whole number"));
        match name.to_lowercase().as_str() {
            "algorithm" => config.algorithm = Config::algorithm_named(value)?,
            "evaluator" => config.eval = Some(value.parse()?),
            "variant" => config.variant = value.into(),
            "threads" => config.workers = number()?.try_into()?,
            "move overhead" => {
                changed.overhead = Duration::from_millis(number()?.min(MOST_OVERHEAD_MS))
            }
            // Clients only announce with it that they will send `go ponder`.
            "ponder" => {}
            "options" => {
                config.options.retain(|key, _| has_own_name(key));
                for pair in value.split(',').filter(|pair| !pair.trim().is_empty()) {
                    let (key, value) = pair
                        .split_once('=')
                        .ok_or_else(|| anyhow::anyhow!("{pair:?} is not KEY=VALUE"))?;
                    config.options.insert(key.trim().into(), value.trim().into());
                }
            }
            _ => match PATHS
                .iter()
                .chain([&HASH])
                .find(|(known, _)| known.eq_ignore_ascii_case(name))
            {
                Some((_, key)) if value.is_empty() => drop(config.options.remove(*key)),
                Some((_, key)) => drop(config.options.insert((*key).into(), value.into())),
                None => anyhow::bail!("there is no such option"),
            },
        }
        Ok(changed)
    }
}

fn has_own_name(key: &str) -> bool {
    key == HASH.1 || PATHS.iter().any(|(_, known)| *known == key)
}

fn combo<'a>(name: &str, default: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    format!("{name} type combo default {default} var {}", Vec::from_iter(choices).join(" var "))
}

fn string(name: &str, default: &str) -> String {
    format!("{name} type string default {}", if default.is_empty() { EMPTY } else { default })
}
