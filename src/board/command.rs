//! What the page can ask for.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use super::editor;
use super::tab::Tab;
use crate::analysis::Workers;
use crate::analysis::review::Pending;
use crate::game::Side;
use crate::records::{self, Loaded, NodeId};
use crate::search::ELO_RANGE;
use crate::session::{Collection, Listing, Place, Start};

pub const LARGEST_UPLOAD_MEBIBYTES: usize = 32;
const MOST_LISTED: usize = 200;

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", deny_unknown_fields)]
pub enum Command {
    /// Any number of moves, however they are written.
    Play {
        moves: String,
    },
    /// Plays the review's better line in place of the last move.
    Better,
    Undo,
    Resign,
    Draw,
    Go {
        to: Direction,
    },
    Jump {
        node: NodeId,
    },
    Flip,
    Analyse {
        on: bool,
    },
    /// Goes on with the analysis, with no limit.
    Deeper,
    New {
        game: String,
        start: Option<Start>,
        #[serde(default)]
        settings: BTreeMap<String, String>,
        opponent: Option<Opponent>,
    },
    /// Plays on from here against the engine, or with `None` stops that.
    Face {
        opponent: Option<Opponent>,
    },
    /// A position from the editor: a letter or `-` for each cell, and the side to move.
    SetUp {
        cells: String,
        side: usize,
    },
    Paste {
        text: String,
    },
    #[serde(skip)]
    Upload(Arc<[u8]>),
    List {
        query: String,
    },
    Load {
        number: usize,
    },
    Review,
    StopReview,
    Download,
    Tree {
        depth: usize,
    },
    #[serde(skip)]
    CheckFlag,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Direction {
    Start,
    Back,
    Ahead,
    End,
    Fork,
    EarlierMistake,
    LaterMistake,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Opponent {
    /// The person's, or `None` for a random one.
    side: Option<usize>,
    level: u32,
    /// Such as `5+3`.
    clock: Option<String>,
}

impl Command {
    pub fn parse(text: &str) -> Result<Self, String> {
        serde_json::from_str(text).map_err(|why| format!("the page sent no command: {why}"))
    }
}

fn side_of(index: usize) -> Result<Side, String> {
    Side::BOTH.get(index).copied().ok_or_else(|| format!("there is no side {index}"))
}

impl Tab<'_> {
    /// A refusal changes nothing.
    pub fn execute(&mut self, command: Command) -> Result<(), String> {
        let session = &mut self.desk.session;
        match command {
            Command::Play { .. } if session.due(self.engine.options).is_some() => {
                return Err("it is not your move".into());
            }
            Command::Play { moves } => {
                session.play(&Vec::from_iter(records::words(&moves))).map_err(|why| why.0)?
            }
            Command::Better => session.try_better_line()?,
            Command::Undo => session.undo().then_some(()).ok_or("there is no move to take back")?,
            Command::Resign => session.resign()?,
            Command::Draw if session.offer_draw()? => {}
            Command::Draw => self.tell("The engine would like to play on."),
            Command::Go { to } => drop(session.go_to(match to {
                Direction::Start => Place::Ply(0),
                Direction::Back => Place::Back(1),
                Direction::Ahead => Place::Ahead(1),
                Direction::End => Place::Ahead(usize::MAX),
                Direction::Fork => Place::Fork,
                Direction::EarlierMistake => Place::EarlierMistake,
                Direction::LaterMistake => Place::LaterMistake,
            })),
            Command::Jump { node } if session.document().contains(node) => session.go_to_node(node),
            Command::Jump { .. } => return Err("that move is no longer in the game".into()),
            Command::Flip => session.is_flipped ^= true,
            Command::Analyse { on } => self.desk.is_analysing = on,
            Command::Deeper => return self.analyse_without_limit(),
            Command::New { game, start, settings, opponent } => {
                self.begin(&game, start, &settings, opponent)?
            }
            Command::Face { opponent } => self.face(opponent)?,
            Command::SetUp { cells, side } => {
                let board = editor::set_up(session.board(), &cells, side_of(side)?)?;
                session.leave_side();
                session.begin(&board);
                self.stop_review();
            }
            Command::Paste { text } => self.open(Collection::pasted(&text))?,
            Command::Upload(bytes) => self.open(Collection::Given("the file", bytes))?,
            Command::List { query } => return self.list(&query),
            Command::Load { number } => drop(self.load(self.collection()?, number)?),
            Command::Review => self.start_review()?,
            Command::StopReview => self.stop_review(),
            Command::Download => {
                let record = session.record(self.engine.identity.name);
                let name =
                    format!("{}.{}", record.start().game().name, record.format().extension());
                self.send(json!({"type": "download", "name": name, "text": record.text()}));
                return Ok(());
            }
            Command::Tree { depth } => return self.draw_tree(depth),
            Command::CheckFlag => drop(session.check_flag()),
        }
        self.show();
        Ok(())
    }

    fn begin(
        &mut self,
        game: &str,
        start: Option<Start>,
        settings: &BTreeMap<String, String>,
        opponent: Option<Opponent>,
    ) -> Result<(), String> {
        let mut board = self.engine.games.start(self.engine.games.find(game)?);
        for (name, value) in settings {
            board.configure(name, value).map_err(|why| format!("{name}: {why}"))?;
        }
        let board = start.unwrap_or(Start::Usual).board(board)?;
        self.face(opponent)?;
        self.desk.session.begin(&board);
        self.stop_review();
        self.engine.forget();
        Ok(())
    }

    /// Analysis would spoil a game against the engine, so it is off until the person wants it.
    fn face(&mut self, opponent: Option<Opponent>) -> Result<(), String> {
        let session = &mut self.desk.session;
        let Some(Opponent { side, level, clock }) = opponent else {
            session.leave_side();
            return Ok(());
        };
        let (side, control) = (
            side_of(side.unwrap_or(fastrand::usize(..2)))?,
            clock.map(|it| it.parse()).transpose()?,
        );
        if !ELO_RANGE.contains(&level) {
            return Err(format!("there is no level {level}"));
        }
        (session.elo, session.time_control) = (Some(level), control);
        session.take_side(side);
        self.desk.is_analysing = false;
        Ok(())
    }

    fn collection(&self) -> Result<Collection, String> {
        self.desk.collection.clone().ok_or("no file is open".into())
    }

    /// Loads the first game, and offers the others.
    fn open(&mut self, collection: Collection) -> Result<(), String> {
        match self.load(collection.clone(), 1) {
            Ok(false) => Ok(()),
            Ok(true) => self.list(""),
            Err(why) => {
                let games = self.engine.games.likeliest(self.desk.session.board().game());
                collection.load(2, &games).map_err(|_| why.clone())?;
                self.desk.collection = Some(collection);
                self.list("").map(|()| self.refuse(&why))
            }
        }
    }

    /// Returns whether another game follows.
    fn load(&mut self, collection: Collection, number: usize) -> Result<bool, String> {
        let games = self.engine.games.likeliest(self.desk.session.board().game());
        let (Loaded { document, repairs, .. }, has_more) = collection.load(number, &games)?;
        repairs.iter().take(3).for_each(|repair| self.tell(&format!("Warning: {repair}.")));
        self.desk.collection = (has_more || number > 1).then_some(collection);
        self.desk.session.open(document);
        self.stop_review();
        Ok(has_more)
    }

    fn list(&mut self, query: &str) -> Result<(), String> {
        let games = self.engine.games.likeliest(self.desk.session.board().game());
        let Listing { games, total } = self.collection()?.list(query, MOST_LISTED, &games)?;
        self.send(json!({"type": "games", "games": games, "total": total}));
        Ok(())
    }

    fn start_review(&mut self) -> Result<(), String> {
        let game = self.desk.session.main_line();
        if game.plies() == 0 {
            return Err("there are no moves to review".into());
        }
        self.engine.of(game.game());
        let workers =
            Workers::on_all_cores(&self.engine).map_err(|why| format!("cannot review: {why}"))?;
        (self.review, self.desk.is_reviewing) = (Some(Pending::start(&workers, &game, None)), true);
        Ok(())
    }

    fn stop_review(&mut self) {
        (self.review, self.desk.is_reviewing) = (None, false);
    }
}
