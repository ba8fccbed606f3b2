//! The list of games, open to other crates.

use std::process::ExitCode;

use crate::cli::{self, Registration};
use crate::engine::{Games, Identity};
use crate::game::Notation;
use crate::games::checkers::{self, Checkers};
use crate::games::{Profile, chess, go, othello, tictactoe, tree};
use crate::learn::chess::ChessModel;
use crate::learn::go::GoModel;
use crate::learn::othello::OthelloModel;
use crate::learn::sparse::{Listed, SparseModel};
use crate::network::Evaluate;
use crate::search::Negamax;

/// The whole of Plyward, with games of your own: the daemon, the terminal and every subcommand.
///
/// ```
/// # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/api/nim.txt"));
/// # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/api/nim_notation.txt"));
/// use std::process::ExitCode;
///
/// use plyward::{App, Evaluate};
///
/// impl Evaluate for Nim {}
///
/// # fn main() {
/// // A program's `main` would end in `App::new().with_game::<Nim>().run()`.
/// let status = App::new().with_game::<Nim>().run_with(["nim", "tree", "startpos", "--depth", "2"]);
/// assert_eq!(status, ExitCode::SUCCESS);
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct App {
    identity: Identity,
    /// The first is the default.
    pub(crate) registrations: Vec<Registration>,
}

impl App {
    /// With the games that are built in. Chess is the default.
    pub fn new() -> Self {
        let registrations = vec![
            Registration::learning::<_, ChessModel>(&chess::PROFILE),
            Registration::new(&tictactoe::PROFILE),
            Registration::learning::<_, OthelloModel>(&othello::PROFILE),
            Registration::learning::<_, SparseModel<Listed<Checkers>>>(&checkers::PROFILE),
            Registration::new(&tree::PROFILE),
            Registration::learning::<_, GoModel>(&go::PROFILE),
        ];
        Self { identity: Identity::PLYWARD, registrations }
    }

    /// Adds a game, and makes it the default. It takes the place of any other of its name.
    #[must_use]
    pub fn with_game<G: Evaluate + Notation>(mut self) -> Self {
        let profile = const { &Profile::<Negamax<G>>::PLAIN };
        let registration = match G::FEATURES {
            0 => Registration::new(profile),
            _ => Registration::learning::<_, SparseModel<Listed<G>>>(profile),
        };
        self.registrations.retain(|other| !other.game.is_called(G::NAME));
        self.registrations.insert(0, registration);
        self
    }

    /// Gives the program the name, version and author that it tells GUIs and `--version`, and that
    /// records name it by. Each is one line of text.
    ///
    /// ```
    /// let app = plyward::App::new().named("Nimble", env!("CARGO_PKG_VERSION"), "The Nimble authors");
    /// assert_eq!(app.run_with(["nimble", "--version"]), std::process::ExitCode::SUCCESS);
    /// ```
    #[must_use]
    pub fn named(self, name: &'static str, version: &'static str, author: &'static str) -> Self {
        Self { identity: Identity { name, version, author }, ..self }
    }

    /// Runs the program with the arguments of this process.
    pub fn run(&self) -> ExitCode {
        self.run_with(std::env::args_os())
    }

    /// Runs the program with these arguments, of which the first is its name.
    pub fn run_with(
        &self,
        arguments: impl IntoIterator<Item: Into<std::ffi::OsString>>,
    ) -> ExitCode {
        let arguments = arguments.into_iter().map(Into::into).collect();
        cli::run(self.identity, &self.registrations, arguments)
    }

    pub(crate) fn games(&self) -> Games {
        Games::new(self.registrations.iter().map(|it| it.game))
    }
}

impl Default for App {
    fn default() -> Self {
        Self::new()
    }
}

/// Runs the `plyward` program with the arguments of this process. It is short for
/// `App::new().run()`.
///
/// ```
/// fn program() -> std::process::ExitCode {
///     plyward::run()
/// }
/// ```
pub fn run() -> ExitCode {
    App::new().run()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_game_and_its_searcher_keep_their_promises() {
        for registration in super::App::new().registrations {
            println!("checking {}", registration.game.name);
            (registration.examine)();
        }
    }
}
