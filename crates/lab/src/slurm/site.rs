//! What a cluster offers and charges, as a TOML file.

use std::path::Path;
use std::time::Duration;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::PartitionFacts;
use crate::error::suggest;
use crate::{Error, toml_file};

/// The `#SBATCH` options that costs, logs and the tracking of jobs rest on.
const OUR_OPTIONS: [&str; 11] = [
    "array",
    "chdir",
    "cpus-per-task",
    "dependency",
    "job-name",
    "nodes",
    "ntasks",
    "ntasks-per-node",
    "output",
    "partition",
    "time",
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Site {
    /// As the user gave it: a built-in name or a path.
    #[serde(skip)]
    pub name: String,
    pub description: String,
    #[serde(deserialize_with = "lines")]
    pub modules: Vec<String>,
    pub setup: Vec<String>,
    #[serde(deserialize_with = "directives")]
    pub sbatch: Vec<String>,
    #[serde(deserialize_with = "command")]
    pub launcher: Vec<String>,
    #[serde(deserialize_with = "count")]
    pub max_array: usize,
    #[serde(deserialize_with = "count")]
    pub max_jobs: usize,
    #[serde(rename = "job_time", deserialize_with = "minutes")]
    pub job_minutes: u64,
    pub partitions: Vec<Partition>,
}

/// Limits that are `None` are the scheduler's to tell; see [`Site::learn`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Partition {
    /// Empty for the cluster's default partition.
    #[serde(deserialize_with = "line")]
    pub name: String,
    pub shared: bool,
    #[serde(deserialize_with = "count")]
    pub cores_per_node: Option<usize>,
    #[serde(deserialize_with = "count")]
    pub max_nodes: Option<usize>,
    #[serde(rename = "max_time", deserialize_with = "minutes")]
    pub max_minutes: Option<u64>,
    #[serde(deserialize_with = "rate")]
    pub su_per_core_hour: f64,
    #[serde(deserialize_with = "count")]
    pub memory_per_core_mb: Option<usize>,
}

impl Default for Site {
    fn default() -> Self {
        Self {
            name: String::new(),
            description: String::new(),
            modules: Vec::new(),
            setup: Vec::new(),
            sbatch: Vec::new(),
            launcher: vec!["mpirun".into()],
            max_array: 1000,
            max_jobs: 500,
            job_minutes: 6 * 60,
            partitions: vec![Partition::default()],
        }
    }
}

impl Default for Partition {
    fn default() -> Self {
        Self {
            name: String::new(),
            shared: false,
            cores_per_node: None,
            max_nodes: None,
            max_minutes: None,
            su_per_core_hour: 1.0,
            memory_per_core_mb: None,
        }
    }
}

impl Site {
    /// The name and text of each built-in profile.
    pub const BUILT_IN: &[(&str, &str)] = &[
        ("bridges2", include_str!("../../slurm/sites/bridges2.toml")),
        ("generic", include_str!("../../slurm/sites/generic.toml")),
    ];

    pub fn built_in_text(name: &str) -> Result<&'static str, Error> {
        let found = Self::BUILT_IN.iter().find(|(known, _)| *known == name);
        found.map(|(_, text)| *text).ok_or_else(|| {
            let names: Vec<_> = Self::BUILT_IN.iter().map(|(name, _)| *name).collect();
            Error::refused(format!("there is no site `{name}`; {}", suggest(name, &names)))
        })
    }

    /// Reads a built-in profile by its name, or a file.
    pub fn read(source: &str) -> Result<Self, Error> {
        match Self::built_in_text(source) {
            Ok(text) => Self::parse(source, text),
            Err(unknown) if !source.contains(['.', '/']) && !Path::new(source).exists() => {
                Err(unknown)
            }
            Err(_) => Self::parse(source, &toml_file::read_text(Path::new(source))?),
        }
    }

    fn parse(name: &str, text: &str) -> Result<Self, Error> {
        let site: Self = toml_file::parse(name, text)?;
        if site.partitions.is_empty() || text.trim().is_empty() {
            return Err(Error::refused(format!("{name}: the site has no [[partitions]]")));
        }
        Ok(Self { name: name.to_owned(), ..site })
    }

    pub fn has_unknown_limits(&self) -> bool {
        self.partitions.iter().any(|partition| {
            partition.cores_per_node.and(partition.max_nodes).and(partition.max_minutes).is_none()
        })
    }

    /// Fills in the limits that the profile leaves out.
    pub fn learn(&mut self, cluster: &[PartitionFacts]) {
        for partition in &mut self.partitions {
            if let Some(facts) = partition.among(cluster) {
                partition.name.clone_from(&facts.name);
                partition.cores_per_node.get_or_insert(facts.cores_per_node);
                partition.max_nodes.get_or_insert(facts.max_nodes);
                partition.max_minutes = partition.max_minutes.or(facts.max_minutes);
            }
        }
    }

    /// Where the profile promises what the cluster does not give.
    pub fn disagreements(&self, cluster: &[PartitionFacts]) -> Vec<String> {
        let mut found = Vec::new();
        for partition in &self.partitions {
            let title = partition.title();
            let Some(facts) = partition.among(cluster) else {
                found.push(format!("the cluster lacks {title}"));
                continue;
            };
            let (cores, nodes) = (facts.cores_per_node, facts.max_nodes);
            let is_wrong =
                |ours: usize| if partition.shared { ours > cores } else { ours != cores };
            if let Some(ours) = partition.cores_per_node.filter(|&ours| is_wrong(ours)) {
                found.push(format!("{title} has {cores} cores a node, not {ours}"));
            }
            if let Some(ours) = partition.max_nodes.filter(|&ours| ours > nodes) {
                found.push(format!("{title} gives a job up to {nodes} nodes, not {ours}"));
            }
            let minutes = partition.max_minutes.zip(facts.max_minutes);
            if let Some((ours, theirs)) = minutes.filter(|(ours, theirs)| ours > theirs) {
                let [ours, theirs] = [ours, theirs].map(super::clock);
                found.push(format!("{title} gives a job up to {theirs}, not {ours}"));
            }
        }
        found
    }
}

impl Partition {
    /// How messages name it.
    pub fn title(&self) -> String {
        if self.name.is_empty() {
            "the default partition".into()
        } else {
            format!("partition {}", self.name)
        }
    }

    fn among<'a>(&self, cluster: &'a [PartitionFacts]) -> Option<&'a PartitionFacts> {
        cluster
            .iter()
            .find(|facts| facts.name == self.name || (self.name.is_empty() && facts.is_default))
    }
}

fn count<'de, D: Deserializer<'de>, T: From<usize>>(from: D) -> Result<T, D::Error> {
    match i64::deserialize(from)? {
        count @ 1..=10_000_000 => Ok((count as usize).into()),
        count => Err(D::Error::custom(format!("{count} is not between 1 and 10000000"))),
    }
}

fn rate<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    let rate = Some(f64::deserialize(from)?).filter(|rate| rate.is_finite() && *rate >= 0.0);
    rate.ok_or_else(|| D::Error::custom("a charge rate is a number, zero or more"))
}

fn minutes<'de, D: Deserializer<'de>, T: From<u64>>(from: D) -> Result<T, D::Error> {
    let text = String::deserialize(from)?;
    // SLURM reads a bare number as minutes and `48:00` as minutes and seconds, which few people mean.
    let as_clock = || super::listing::seconds_of(&text).filter(|_| text.matches(':').count() == 2);
    let seconds =
        humantime::parse_duration(&text).ok().as_ref().map(Duration::as_secs).or_else(as_clock);
    match seconds.map(|seconds| seconds / 60) {
        Some(minutes @ 1..=1_000_000) => Ok(minutes.into()),
        _ => Err(D::Error::custom(format!(
            "`{text}` is not a time limit such as 30m, 48h or 2-00:00:00"
        ))),
    }
}

fn command<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let words = shlex::split(&line(from)?).filter(|words| !words.is_empty());
    words.ok_or_else(|| D::Error::custom("the launcher is empty or has an unclosed quote"))
}

fn one_line<E: serde::de::Error>(text: String) -> Result<String, E> {
    if text.contains(char::is_control) {
        Err(E::custom(format!("{text:?} is not one plain line")))
    } else {
        Ok(text)
    }
}

fn line<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    one_line(String::deserialize(from)?)
}

fn lines<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    Vec::deserialize(from)?.into_iter().map(one_line).collect()
}

fn directives<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let check = |line: String| {
        let line = line.trim_start_matches("#SBATCH").trim();
        let Some(option) = line.strip_prefix("--").and_then(|rest| rest.split(['=', ' ']).next())
        else {
            return Err(D::Error::custom(format!(
                "`{line}` is not a long sbatch option such as --qos=low"
            )));
        };
        if OUR_OPTIONS.contains(&option) {
            return Err(D::Error::custom(format!("plyscale sets --{option} itself")));
        }
        Ok(line.to_owned())
    };
    lines(from)?.into_iter().map(check).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generic_profile_shows_the_defaults() {
        let generic = Site::read("generic").unwrap();
        assert_eq!(
            Site { name: String::new(), description: String::new(), ..generic },
            Site::default()
        );
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (text, expected) in [
            ("\nmodule = []", "s:2: unknown key `module`; did you mean `modules`?"),
            ("[[partitions]]\n\ncores_per_node = 0", "s:3: 0 is not between"),
            ("[[partitions]]\nmax_time = '48:00'", "s:2: `48:00` is not a time limit"),
            ("[[partitions]]\nsu_per_core_hour = nan", "s:2: a charge rate"),
            ("sbatch = ['#SBATCH --time=5']", "s:1: plyscale sets --time itself"),
            ("sbatch = [\"--qos=a\\nrm x\"]", "is not one plain line"),
            ("partitions = []", "no [[partitions]]"),
            ("\n", "no [[partitions]]"),
        ] {
            let message = Site::parse("s", text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn a_mangled_profile_is_read_or_refused_with_its_name() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut bytes = Site::BUILT_IN[random.usize(..2)].1.as_bytes().to_vec();
            for _ in 0..3 {
                let (from, to) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
                bytes[to] = bytes[from];
            }
            match Site::parse("s", &String::from_utf8_lossy(&bytes)) {
                Ok(site) => assert!(site.max_array > 0 && site.job_minutes > 0),
                Err(error) => assert!(error.to_string().starts_with("s:"), "{error}"),
            }
        }
    }
}
