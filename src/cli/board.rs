//! `plyward board`

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::options::Setup;
use super::progress::note;
use crate::board::{Desk, Server};
use crate::records::Loaded;
use crate::session::Collection;
use crate::support::text::LARGEST_FILE_MEBIBYTES;

/// Play, analyse and review in the browser
///
/// It prints the page's address, opens it, and serves until Ctrl-C. Only this machine can reach it,
/// and only with the whole address.
#[derive(clap::Args)]
pub struct Arguments {
    /// Games or positions to open, or - for stdin
    file: Option<PathBuf>,

    /// The port to listen on [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Do not open a browser
    #[arg(long)]
    no_open: bool,

    #[arg(skip)]
    options: Vec<(String, String)>,
}

impl Arguments {
    /// All of them, as the daemon does.
    pub fn take_options(&mut self, setup: &mut Setup) -> Result<(), String> {
        self.options = setup.take_all();
        Ok(())
    }

    pub fn run(self, setup: &Setup) -> anyhow::Result<ExitCode> {
        let (engine, board) = setup.engine_with(&self.options)?;
        let mut desk = Desk::new(&board);
        if let Some(path) = &self.file {
            let collection = collection_of(path)?;
            let games = if setup.is_game_named {
                vec![board.clone()]
            } else {
                engine.games.likeliest(board.game())
            };
            let (Loaded { document, repairs, .. }, has_more) =
                collection.load(1, &games).map_err(anyhow::Error::msg)?;
            repairs
                .iter()
                .for_each(|repair| note(format_args!("warning: {}: {repair}", path.display())));
            desk.session.open(document);
            desk.collection = has_more.then_some(collection);
        }
        let port = self.port.unwrap_or(0);
        let server = Server::new(port, engine, desk)
            .with_context(|| format!("cannot listen on port {port}"))?;
        let address = server.address();
        writeln!(io::stdout(), "{address}")?;
        note("The board is at that address. Ctrl-C stops it.");
        if !self.no_open {
            thread::spawn(move || {
                open_browser(&address).unwrap_or_else(|why| {
                    note(format_args!("warning: cannot open a browser: {why}"))
                });
            });
        }
        server.run()
    }
}

fn collection_of(path: &Path) -> anyhow::Result<Collection> {
    if path.is_file() {
        return Ok(Collection::File(path.into()));
    }
    // A pipe can be read only once.
    let (mut bytes, limit) = (Vec::new(), LARGEST_FILE_MEBIBYTES << 20);
    let read = super::input::open(path)?.take(limit + 1).read_to_end(&mut bytes);
    read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() as u64 <= limit,
        "{} is larger than {LARGEST_FILE_MEBIBYTES} MiB",
        path.display()
    );
    Ok(Collection::Given("the input", bytes.into()))
}

/// Other users can see a program's arguments, so the browser is given a private file that leads on to
/// the address.
fn open_browser(address: &str) -> io::Result<()> {
    const TIME_TO_START: Duration = Duration::from_secs(60);
    let mut page = tempfile::Builder::new().prefix("plyward-").suffix(".html").tempfile()?;
    write!(
        page,
        "<!doctype html><meta http-equiv=refresh content='0;url={address}'><a href='{address}'>The board</a>"
    )?;
    open::that_detached(page.path())?;
    thread::sleep(TIME_TO_START);
    Ok(())
}
