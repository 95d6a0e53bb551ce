//! `plyscale completions`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;

/// Print a script that completes commands and flags in your shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plyscale completions bash > ~/.local/share/bash-completion/completions/plyscale
  plyscale completions zsh > ~/.zfunc/_plyscale
  plyscale completions fish > ~/.config/fish/completions/plyscale.fish")]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<()> {
        // The generator would offer hidden commands, and would panic on a closed pipe.
        let all = Cli::command();
        let mut visible = clap::Command::new("plyscale")
            .version(env!("CARGO_PKG_VERSION"))
            .subcommands(all.get_subcommands().filter(|command| !command.is_hide_set()).cloned());
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut visible, "plyscale", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
