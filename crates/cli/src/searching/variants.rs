use std::io::{self, Write};

use plyscale_engine::{Algorithm, Config, Eval, Kind, Registry, Setting};

/// List the variants and every option that `--set` takes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plyscale variants")]
pub struct Variants {}

impl Variants {
    pub fn run(self, registry: &Registry) -> anyhow::Result<()> {
        let mut out = io::stdout();
        for variant in registry.variants() {
            let table = if variant.needs_table { "; needs pvs or selective" } else { "" };
            let source = if variant.simulates { "" } else { "; measured only" };
            writeln!(out, "{}: {}{table}{source}", variant.name, variant.about)?;
            variant.settings.iter().try_for_each(|setting| write_setting(&mut out, setting))?;
        }
        let plain = || Config { algorithm: Algorithm::Minimax, ..Config::default() };
        let groups = [
            ("any search", plain()),
            ("--simulate", Config { simulate: Some(String::new()), ..plain() }),
            ("alphabeta", Config { algorithm: Algorithm::Alphabeta, ..plain() }),
            ("pvs and selective", Config { algorithm: Algorithm::Pvs, ..plain() }),
            (
                "selective",
                Config { algorithm: Algorithm::Selective, eval: Some(Eval::Heatmap), ..plain() },
            ),
            ("anneal", Config { eval: Some(Eval::Anneal), ..plain() }),
            ("nnue", Config { eval: Some(Eval::Nnue), ..plain() }),
        ];
        let mut listed = std::collections::HashSet::new();
        for (title, config) in groups {
            writeln!(out, "\nOptions of {title}:")?;
            for setting in
                registry.settings(&config)?.iter().filter(|setting| listed.insert(setting.name))
            {
                write_setting(&mut out, setting)?;
            }
        }
        Ok(writeln!(out, "\nThe first value shown is the default.")?)
    }
}

fn write_setting(out: &mut impl Write, setting: &Setting) -> io::Result<()> {
    let values = match setting.kind {
        Kind::Choice(words) => words.join("|"),
        Kind::Number { default, min, max } => format!("{default} ({min} to {max})"),
        Kind::Path => "PATH".to_owned(),
    };
    writeln!(out, "  {:<36} {}", format!("{}={values}", setting.name), setting.about)
}
