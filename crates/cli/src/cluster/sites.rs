use std::io::{self, Write};

use plyscale_lab::slurm::Site;

use crate::experiments::lab_error;
use crate::text::table;

/// List the built-in cluster profiles, or print one to edit
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plyscale sites
  plyscale sites generic > our-cluster.toml")]
pub struct Sites {
    name: Option<String>,
}

impl Sites {
    pub fn run(self) -> anyhow::Result<()> {
        if let Some(name) = self.name {
            return Ok(write!(io::stdout(), "{}", Site::built_in_text(&name).map_err(lab_error)?)?);
        }
        let sites = Site::BUILT_IN
            .iter()
            .map(|(name, _)| Site::read(name).map(|site| [site.name, site.description]));
        Ok(writeln!(
            io::stdout(),
            "{}",
            table(["site", "description"], sites.collect::<Result<Vec<_>, _>>()?)
        )?)
    }
}
