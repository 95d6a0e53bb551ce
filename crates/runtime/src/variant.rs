//! How a variant describes itself to the registry.

use std::collections::BTreeMap;

use plyscale_search::{Finding, Searched};
use serde::{Deserialize, Serialize};

use crate::Pass;

/// A way for workers to share a tree.
#[derive(Clone, Copy)]
pub struct Variant {
    pub name: &'static str,
    pub about: &'static str,
    pub family: Family,
    /// Whether its workers cooperate only through the transposition table.
    pub needs_table: bool,
    /// Whether it does everything through [`Pass`] and [`Worker`](crate::Worker), as the simulator needs.
    pub simulates: bool,
    /// A variant on ranks that has a setting named `threads` gets that many threads in each rank.
    pub settings: &'static [Setting],
    /// Searches the root once. Every rank calls it, and exactly one returns the finding.
    pub search: fn(&Pass) -> Searched<Option<Finding>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    Serial,
    Threads,
    Ranks,
    /// Another program.
    Outside,
}

/// The baseline: the node routine and nothing else.
pub const SERIAL: Variant = Variant {
    name: "serial",
    about: "one worker, with no parallel overhead",
    family: Family::Serial,
    needs_table: false,
    simulates: true,
    settings: &[],
    search: |pass| {
        pass.on_this_thread(|worker| {
            let mut searcher = worker.searcher();
            worker.searching(|| searcher.search(&pass.root_node(&searcher))).map(Some)
        })
    },
};

/// An option that users give as `KEY=VALUE`.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub name: &'static str,
    pub about: &'static str,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// One of these words. The first is the default.
    Choice(&'static [&'static str]),
    Number {
        default: u32,
        min: u32,
        max: u32,
    },
    /// A file or folder. It has no default.
    Path,
}

/// Checked values, with every default filled in.
#[derive(Clone, Debug, Default)]
pub struct Options(pub BTreeMap<String, String>);

impl Options {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// # Panics
    /// If no [`Setting`] with a default has this name.
    pub fn choice(&self, name: &str) -> &str {
        self.get(name).unwrap_or_else(|| panic!("no setting is named {name}"))
    }

    /// # Panics
    /// If no [`Kind::Number`] setting has this name.
    pub fn number(&self, name: &str) -> u32 {
        self.choice(name).parse().unwrap_or_else(|_| panic!("setting {name} is not a number"))
    }
}
