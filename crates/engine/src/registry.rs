//! The variants that can be asked for, and the check that a configuration passes before it runs.

use std::collections::BTreeMap;

use plyscale_runtime::{Family, SERIAL, Setting, Variant};
use plyscale_sim::Profile;

use crate::{Checked, Config, ConfigError, MOST_WORKERS, knowledge, outside, settings};

#[derive(Clone)]
pub struct Registry {
    variants: Vec<Variant>,
}

impl Registry {
    /// The variants that come with plyscale.
    pub fn standard() -> Registry {
        let variants = vec![
            SERIAL,
            plyscale_threads::LOOP,
            plyscale_threads::FORK_JOIN,
            plyscale_threads::PV_SPLIT,
            plyscale_threads::YBWC,
            plyscale_threads::ABDADA,
            plyscale_threads::LAZY_SMP,
            plyscale_ranks::MPI_ROOT,
            plyscale_ranks::MPI_SPLIT,
            plyscale_ranks::MPI_STEAL,
            outside::UCI,
        ];
        Registry { variants }
    }

    /// Adds a variant.
    ///
    /// # Panics
    /// If its name is taken.
    pub fn with(mut self, variant: Variant) -> Registry {
        assert!(self.variant(variant.name).is_err(), "a variant is already named {}", variant.name);
        self.variants.push(variant);
        self
    }

    pub fn variants(&self) -> &[Variant] {
        &self.variants
    }

    pub fn variant(&self, name: &str) -> Result<&Variant, ConfigError> {
        self.variants.iter().find(|variant| variant.name == name).ok_or_else(|| {
            let names: Vec<_> = self.variants.iter().map(|variant| variant.name).collect();
            ConfigError::unknown("variant", "variant", name, &names)
        })
    }

    /// The options that apply to a configuration. An outside engine takes its own besides.
    pub fn settings(&self, config: &Config) -> Result<Vec<Setting>, ConfigError> {
        let variant = self.variant(&config.variant)?;
        let general = if variant.family == Family::Outside {
            vec![settings::HASH]
        } else {
            settings::general(config)
        };
        Ok([variant.settings, &general].concat())
    }

    /// Refuses what can't run in this build. It doesn't look at the cores or the launcher at hand.
    pub fn check(&self, config: &Config) -> Result<Checked, ConfigError> {
        let variant = *self.variant(&config.variant)?;
        let options = self.options(config, &variant)?;
        check_combination(config, &variant)?;
        let threads = match variant.family {
            Family::Ranks => threads_in_a_rank(&options),
            _ => config.workers,
        };
        if !config.workers.is_multiple_of(threads) {
            let message =
                format!("{} workers don't make whole ranks of {threads} threads", config.workers);
            return Err(ConfigError::new("workers", message));
        }
        let profile = config.simulate.as_deref().map(Profile::load).transpose();
        let profile = profile.map_err(|message| ConfigError::new("simulate", message))?;
        let node_cores = profile.as_ref().map(|profile| profile.topology.cores());
        let caveat = node_cores.filter(|&cores| threads > cores).map(|cores| {
            format!("a node of this profile has {cores} cores, so {threads} threads are simulated on an imaginary one with more sockets")
        });
        let checked = Checked {
            config: config.clone(),
            eval: config.eval_or_default(),
            family: variant.family,
            ranks: config.workers / threads,
            threads,
            exact: config.algorithm.is_exact() && variant.family != Family::Outside,
            options,
            caveat,
            variant,
            profile,
        };
        match variant.family {
            Family::Outside => outside::check(&checked)?,
            _ => knowledge::check(&checked)?,
        }
        Ok(checked)
    }

    pub(crate) fn options(
        &self,
        config: &Config,
        variant: &Variant,
    ) -> Result<BTreeMap<String, String>, ConfigError> {
        let settings = self.settings(config)?;
        let names: Vec<_> = settings.iter().map(|setting| setting.name).collect();
        let stranger = config.options.keys().find(|key| !names.contains(&key.as_str()));
        if let Some(key) = stranger.filter(|_| variant.family != Family::Outside) {
            let what = format!("option for {} with {}:", config.algorithm, variant.name);
            return Err(ConfigError::unknown(key, &what, key, &names));
        }
        let mut options = config.options.clone();
        for setting in settings {
            let value =
                settings::value_of(&setting, config.options.get(setting.name).map(String::as_str))?;
            options.extend(value.map(|value| (setting.name.to_owned(), value)));
        }
        Ok(options)
    }
}

pub(crate) fn threads_in_a_rank(options: &BTreeMap<String, String>) -> usize {
    options.get("threads").and_then(|threads| threads.parse().ok()).unwrap_or(1).max(1)
}

fn check_combination(config: &Config, variant: &Variant) -> Result<(), ConfigError> {
    let (name, simulated) = (variant.name, config.simulate.is_some());
    let (key, message) = if !(1..=MOST_WORKERS).contains(&config.workers) {
        ("workers", format!("workers must be from 1 to {MOST_WORKERS}, not {}", config.workers))
    } else if variant.family == Family::Serial && config.workers > 1 {
        (
            "workers",
            format!("{name} has one worker; choose a parallel variant for {}", config.workers),
        )
    } else if variant.needs_table && !config.algorithm.has_table() {
        (
            "algorithm",
            format!(
                "{name} needs a table, and {} has none; use pvs or selective",
                config.algorithm
            ),
        )
    } else if simulated && !variant.simulates {
        ("simulate", format!("{name} can be measured but not simulated"))
    } else if config.tree && !simulated {
        ("simulate", "only a simulated search can record its tree".to_owned())
    } else if variant.family == Family::Ranks && !simulated && !cfg!(feature = "mpi") {
        (
            "variant",
            format!(
                "{name} needs MPI, which this build lacks; build or install it with `--features mpi`, or add `--simulate bridges2`"
            ),
        )
    } else {
        return Ok(());
    };
    Err(ConfigError::new(key, message))
}
