//! What things cost on a simulated machine.

use std::collections::BTreeMap;

use plyscale_search::Work;
use serde::Deserialize;

const BUILT_IN: [(&str, &str); 1] = [("bridges2", include_str!("../profiles/bridges2.toml"))];
const LARGEST_FILE_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    pub topology: Topology,
    pub memory_ns: Latencies,
    pub network: Network,
    /// By the names in [`Work::ALL`].
    pub work_ns: BTreeMap<String, f64>,
}

/// One node. Cache lines have 64 bytes.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Topology {
    pub sockets: usize,
    pub cores_per_socket: usize,
    pub l1_kib: usize,
    pub l2_kib: usize,
    pub l3_kib: usize,
    pub cores_per_l3: usize,
}

/// What an access costs beyond a hit in the first-level cache.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Latencies {
    pub l2_hit: f64,
    pub l3_hit: f64,
    /// Memory, or a line held by another core.
    pub same_socket: f64,
    pub other_socket: f64,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Network {
    pub within_node_ns: f64,
    pub between_nodes_ns: f64,
    pub gigabytes_per_second: f64,
    /// What a poll or a send costs its caller.
    pub call_ns: f64,
    /// For each doubling of the ranks.
    pub split_ns: f64,
}

impl Topology {
    pub fn cores(&self) -> usize {
        self.sockets * self.cores_per_socket
    }
}

impl Profile {
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// A built-in profile by its name, or a TOML file by its path. The error is one line.
    pub fn load(source: &str) -> Result<Profile, String> {
        if let Some((name, text)) = BUILT_IN.iter().find(|(name, _)| *name == source) {
            return Self::parse(name, text);
        }
        let unreadable = |error| {
            let names = Self::built_in_names().collect::<Vec<_>>().join(", ");
            format!("{source}: not a built-in profile ({names}) and not a readable file: {error}")
        };
        let file = std::fs::metadata(source).map_err(unreadable)?;
        if !file.is_file() || file.len() > LARGEST_FILE_BYTES {
            return Err(format!("{source}: a profile is a file of at most 1 MiB"));
        }
        let bytes = std::fs::read(source).map_err(unreadable)?;
        Self::parse(source, &encoding_rs::UTF_8.decode(&bytes).0)
    }

    pub fn parse(name: &str, text: &str) -> Result<Profile, String> {
        let at = |offset: usize| format!("{name}:{}", text[..offset].matches('\n').count() + 1);
        let profile: Profile = toml::from_str(text).map_err(|error| {
            format!("{}: {}", at(error.span().map_or(0, |span| span.start)), error.message())
        })?;
        profile.check().map_err(|(key, cause)| {
            let line = text.lines().position(|line| line.trim_start().starts_with(&key));
            format!(
                "{name}{}: `{key}` {cause}",
                line.map_or(String::new(), |line| format!(":{}", line + 1))
            )
        })?;
        Ok(profile)
    }

    /// The first key at fault, and why.
    fn check(&self) -> Result<(), (String, String)> {
        let Profile { topology: shape, memory_ns: memory, network, work_ns } = self;
        let known = Work::ALL.map(|(_, name)| name);
        if let Some(key) = work_ns.keys().find(|key| !known.contains(&key.as_str())) {
            return Err((key.clone(), format!("is not a kind of work: {}", known.join(", "))));
        }
        if let Some(key) = known.iter().find(|&&key| !work_ns.contains_key(key)) {
            return Err((key.to_string(), "is missing from [work_ns]".to_owned()));
        }
        let sizes = [
            ("sockets", shape.sockets, 64),
            ("cores_per_socket", shape.cores_per_socket, 4096),
            ("l1_kib", shape.l1_kib, 1 << 10),
            ("l2_kib", shape.l2_kib, 1 << 16),
            ("l3_kib", shape.l3_kib, 1 << 21),
            ("cores_per_l3", shape.cores_per_l3, shape.cores_per_socket),
        ];
        // A floor on what a waiting worker does keeps its clock moving.
        let costs = [
            ("l2_hit", memory.l2_hit, 0.0),
            ("l3_hit", memory.l3_hit, 0.0),
            ("same_socket", memory.same_socket, 0.0),
            ("other_socket", memory.other_socket, 0.0),
            ("within_node_ns", network.within_node_ns, 1.0),
            ("between_nodes_ns", network.between_nodes_ns, 1.0),
            ("gigabytes_per_second", network.gigabytes_per_second, 0.001),
            ("call_ns", network.call_ns, 1.0),
            ("split_ns", network.split_ns, 0.0),
        ];
        let work = work_ns
            .iter()
            .map(|(key, &ns)| (key.as_str(), ns, if key == "make_move" { 0.1 } else { 0.0 }));
        let mut ranges = (sizes
            .into_iter()
            .map(|(key, value, most)| (key, value as f64, 1.0..=most as f64)))
        .chain(costs.into_iter().chain(work).map(|(key, value, least)| (key, value, least..=1e7)));
        match ranges.find(|(_, value, range)| !range.contains(value)) {
            Some((key, _, range)) => {
                Err((key.to_owned(), format!("must be from {} to {}", range.start(), range.end())))
            }
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_is_named_with_its_line() {
        let broken =
            |from, to| Profile::parse("mine.toml", &BUILT_IN[0].1.replace(from, to)).unwrap_err();
        assert!(
            broken("sockets = 2", "sockets = 0")
                .starts_with("mine.toml:5: `sockets` must be from 1")
        );
        assert!(broken("l2_hit", "l2_hits").starts_with("mine.toml:13: unknown field `l2_hits`"));
        assert!(broken("l3_hit = 12", "l3_hit = nan").starts_with("mine.toml:14: `l3_hit`"));
        assert!(broken("quiet_leaf", "quiet").contains("`quiet` is not a kind of work"));
    }

    #[test]
    fn a_mangled_profile_is_usable_or_refused_with_its_name() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let mut text = BUILT_IN[0].1.replace(|c: char| !c.is_ascii(), "?");
            let at = random.usize(..text.len());
            let pieces = ["", "0", "-", "é", "\"", "\n", "[", "e999", "nan", "99999999999"];
            text.replace_range(at..=at, random.choice(pieces).unwrap());
            match Profile::parse("p", &text) {
                Ok(profile) => {
                    assert!(profile.topology.cores() > 0 && profile.network.call_ns > 0.0)
                }
                Err(cause) => assert!(cause.starts_with("p:") && !cause.contains('\n'), "{cause}"),
            }
        }
    }
}
