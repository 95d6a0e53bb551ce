use std::io::{self, Write};

use plyscale_lab::shipped;

use super::lab_error;

/// List the experiments that ship with plyscale, or print one to start your own from
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plyscale experiments
  plyscale experiments quick > mine.toml
  plyscale run builtin:quick")]
pub struct Shipped {
    /// The experiment to print
    name: Option<String>,
}

impl Shipped {
    pub fn run(self) -> anyhow::Result<()> {
        let mut stdout = io::stdout().lock();
        if let Some(name) = self.name {
            return Ok(stdout.write_all(shipped::file(&name).map_err(lab_error)?.1)?);
        }
        let all = shipped::list();
        let width = all.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        for (name, description) in all {
            writeln!(
                stdout,
                "builtin:{name:width$}  {}",
                description.lines().next().unwrap_or_default()
            )?;
        }
        Ok(())
    }
}
