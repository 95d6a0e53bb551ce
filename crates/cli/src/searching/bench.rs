use std::io::{self, Write};

use plyscale_engine::{Algorithm, Config, Limits, Registry, Session, Stop};
use plyscale_notation::Suite;

const SUITES: [&str; 3] = ["builtin:opening", "builtin:middlegame", "builtin:endgame"];
const POSITIONS_PER_SUITE: usize = 4;
const DEPTHS: [(Algorithm, u8); 4] = [
    (Algorithm::Minimax, 4),
    (Algorithm::Alphabeta, 6),
    (Algorithm::Pvs, 7),
    (Algorithm::Selective, 11),
];

/// Search fixed positions with each algorithm and print the node-count signature
///
/// The signature is the same on every machine, and changes when the serial search does.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plyscale bench")]
pub struct Bench {}

impl Bench {
    pub fn run(self, registry: &Registry) -> anyhow::Result<()> {
        let mut entries = Vec::new();
        for name in SUITES {
            entries.extend(Suite::read(name, false)?.entries.into_iter().take(POSITIONS_PER_SUITE));
        }
        let (mut out, mut signature) = (io::stdout(), 0);
        writeln!(out, "algorithm  depth        nodes  seconds  Mnodes/s")?;
        for (algorithm, depth) in DEPTHS {
            let mut session = Session::open(registry, &Config { algorithm, ..Config::default() })?;
            let (limits, mut nodes, mut seconds) =
                (Limits { depth: Some(depth), ..Limits::default() }, 0, 0.0);
            for entry in &entries {
                session.clear()?;
                let outcome = session.search(&entry.game, &limits, &Stop::new(), &mut |_| {})?;
                nodes += outcome.nodes;
                seconds += outcome.seconds;
            }
            writeln!(
                out,
                "{algorithm:<10} {depth:>5} {nodes:>12} {seconds:>8.3} {:>9.1}",
                nodes as f64 / seconds / 1e6
            )?;
            signature += nodes;
        }
        Ok(writeln!(out, "signature {signature}")?)
    }
}
