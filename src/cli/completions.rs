//! `plyward completions`

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::ensure;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use super::options::Setup;
use crate::support::text::quoted;

const EXAMPLES: &str = "\
Examples:
  plyward completions bash > ~/.local/share/bash-completion/completions/plyward
  plyward completions fish > ~/.config/fish/completions/plyward.fish
  source <(plyward completions zsh)
  plyward completions powershell | Out-String | Invoke-Expression";

/// Print a script that makes a shell complete the subcommands and their flags
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[arg(ignore_case = true)]
    shell: Shell,

    /// As it was called, which is the name that the shell has to know.
    #[arg(skip)]
    pub program: String,
}

impl Arguments {
    pub fn run(self, setup: &Setup) -> anyhow::Result<ExitCode> {
        let name = Path::new(&self.program).file_name().unwrap_or_default().to_string_lossy();
        let name = name.trim_end_matches(".exe");
        // The script names its functions after the program, and joins subcommands with "__".
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-._".contains(letter);
        ensure!(
            name.chars().all(is_plain) && !format!("_{name}_").contains("__"),
            "a shell cannot complete a program called {}; give it a plainer name",
            quoted(name)
        );
        let games = PossibleValuesParser::new(setup.games.names());
        let mut usage =
            super::usage(setup.identity, &setup.games).mut_arg("game", |it| it.value_parser(games));
        // The generator would panic at a failed write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut usage, name, &mut script);
        io::stdout().write_all(&script)?;
        Ok(ExitCode::SUCCESS)
    }
}
