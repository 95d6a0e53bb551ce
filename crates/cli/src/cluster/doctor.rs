use std::io::{self, Write};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use anyhow::bail;
use plyscale_engine::{Config, Game, Limits, Registry, mpi_library};
use plyscale_lab::slurm::scheduler::{self, Silence};
use plyscale_lab::slurm::{PartitionFacts, Site};
use plyscale_lab::this_machine;
use plyscale_runtime::Counters;

use crate::bad_input;
use crate::experiments::{lab_error, this_binary};
use crate::text::count;

const LAUNCH_PATIENCE: Duration = Duration::from_secs(60);

/// Check the build, cores, counters, MPI and SLURM of this machine
///
/// It fails if something is there but broken. What is simply absent gets a note.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plyscale doctor
  plyscale doctor --site bridges2
  plyscale doctor --launcher 'srun --mpi=pmix'")]
pub struct Doctor {
    /// Also compare this cluster profile with what SLURM reports
    #[arg(long, value_name = "NAME|FILE")]
    site: Option<String>,
    /// The command that starts MPI ranks [default: $PLYSCALE_LAUNCHER, or mpirun]
    #[arg(long, value_name = "COMMAND")]
    launcher: Option<String>,
}

/// What was found and, unless all is well, the remedy.
enum Finding {
    Good(String),
    Note(String, String),
    Problem(String, String),
}

use Finding::{Good, Note, Problem};

impl Doctor {
    pub fn run(self, registry: &Registry) -> anyhow::Result<()> {
        let site = self.site.as_deref().map(Site::read).transpose().map_err(lab_error)?;
        let words = |text: &str| {
            shlex::split(text).ok_or_else(|| bad_input("--launcher has an unclosed quote"))
        };
        let launcher = self.launcher.as_deref().map(words).transpose()?;
        let mut problems = 0;
        let mut show = |topic: &str, finding: Finding| {
            problems += usize::from(matches!(finding, Problem(..)));
            let (verdict, text) = match finding {
                Good(text) => ("ok", text),
                Note(text, remedy) => ("note", format!("{text}\n{:20}-> {remedy}", "")),
                Problem(text, remedy) => ("PROBLEM", format!("{text}\n{:20}-> {remedy}", "")),
            };
            writeln!(io::stdout(), "{verdict:8} {topic:10} {text}")
        };

        show("build", build()?)?;
        show("cores", cores())?;
        show("counters", counters())?;
        if let Some(library) = mpi_library() {
            show("MPI", Good(library))?;
            show("launcher", two_ranks(registry, launcher))?;
        } else {
            let remedy = "scripts/cluster-build, or `cargo build --release --features mpi`; --simulate needs neither";
            show("MPI", Note("this build has none".into(), remedy.into()))?;
        }
        match scheduler::partitions() {
            Ok(partitions) => {
                show("SLURM", slurm(&partitions))?;
                show("sacct", accounting())?;
                site.iter().try_for_each(|site| show("site", agreement(site, &partitions)))?;
            }
            Err(silence) => show("SLURM", no_slurm(&silence, site.is_some()))?,
        }
        if problems > 0 {
            bail!("found {}", count(problems, "problem"));
        }
        Ok(())
    }
}

fn build() -> anyhow::Result<Finding> {
    let build = this_binary()?.build;
    let text = format!("plyscale {}, {}, for {}", build.version, build.profile, build.target);
    Ok(match build.profile.as_str() {
        "debug" => Note(text, "times from a debug build say little; build with --release".into()),
        _ => Good(text),
    })
}

fn cores() -> Finding {
    let machine = this_machine();
    let text = format!("{} granted ({})", machine.granted_cores, machine.cpu);
    match machine.granted_cores {
        1 => Note(text, "no speedup can be measured on one core; ask for more, submit to a cluster, or use --simulate".into()),
        _ => Good(text),
    }
}

fn counters() -> Finding {
    match Counters::open().absence() {
        Some(absence) => {
            let (cause, remedy) = absence.split_once("; ").unwrap_or((absence, "use --simulate"));
            Note(cause.into(), remedy.into())
        }
        None => Good("cache misses can be counted".into()),
    }
}

fn two_ranks(registry: &Registry, launcher: Option<Vec<String>>) -> Finding {
    let shown = launcher
        .as_ref()
        .map(|words| words.join(" "))
        .or_else(|| env::var("PLYSCALE_LAUNCHER").ok());
    let shown = shown.unwrap_or_else(|| "mpirun".into());
    let config = Config { variant: "mpi-root".into(), workers: 2, launcher, ..Config::default() };
    let (registry, (sender, outcome)) = (registry.clone(), mpsc::channel());
    thread::spawn(move || {
        let limits = Limits { depth: Some(3), ..Limits::default() };
        sender.send(
            plyscale_engine::search(&registry, &config, &Game::start(), &limits)
                .map(drop)
                .map_err(|cause| cause.to_string()),
        )
    });
    let remedy = "load the MPI module that plyscale was built with, or name that MPI's launcher with --launcher";
    match outcome.recv_timeout(LAUNCH_PATIENCE) {
        Ok(Ok(())) => Good(format!("`{shown}` started two ranks, which searched together")),
        Ok(Err(cause)) => Problem(format!("`{shown}`: {cause}"), remedy.into()),
        Err(_) => Problem(
            format!("`{shown}` did not start two ranks within a minute"),
            "some login nodes forbid MPI; try again in an interactive job".into(),
        ),
    }
}

fn slurm(partitions: &[PartitionFacts]) -> Finding {
    let each = partitions
        .iter()
        .map(|facts| format!("{} ({} cores a node)", facts.name, facts.cores_per_node));
    match scheduler::version() {
        Ok(version) => Good(format!("{version}: {}", each.collect::<Vec<_>>().join(", "))),
        Err(silence) => {
            Problem(silence.to_string(), "submit from one of the cluster's login nodes".into())
        }
    }
}

fn accounting() -> Finding {
    if scheduler::has_accounting() {
        return Good("job accounting answers".into());
    }
    Note(
        "no job accounting".into(),
        "nothing to do: status then takes SU from the jobs' own clocks".into(),
    )
}

fn no_slurm(silence: &Silence, is_needed: bool) -> Finding {
    let remedy =
        "submit from a cluster's login node; run and `submit --dry-run` need no SLURM".into();
    if is_needed { Problem(silence.to_string(), remedy) } else { Note(silence.to_string(), remedy) }
}

fn agreement(site: &Site, partitions: &[PartitionFacts]) -> Finding {
    let disagreements = site.disagreements(partitions);
    if disagreements.is_empty() {
        return Good(format!("the partitions of {} agree with sinfo", site.name));
    }
    let remedy = match Site::built_in_text(&site.name) {
        Ok(_) => format!(
            "`plyscale sites {} > site.toml`, correct it, and pass --site site.toml",
            site.name
        ),
        Err(_) => format!("correct {}", site.name),
    };
    Problem(disagreements.join("; "), remedy)
}
