use plyscale_engine::Registry;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _registry: &Registry) -> anyhow::Result<()> {
        match self {}
    }
}
