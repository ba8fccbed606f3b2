//! The options: each is declared, checked and applied from one entry.

use std::time::Duration;

use super::book::Book;
use super::{Board, DEFAULT_TABLE_MEBIBYTES, Engine, GameKind, Games};
use crate::game::setting::Domain;
use crate::search::{ELO_RANGE, too_many_threads};
use crate::support::text::{quoted, suggestion};
use crate::tree::Opponent;

/// Those that each search reads afresh.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub threads: usize,
    pub lines: usize,
    pub move_overhead: Duration,
    pub shows_win_draw_loss: bool,
    pub opponent: Opponent,
    pub limits_strength: bool,
    /// The level, while the strength is limited.
    pub elo: u32,
    /// `None` until it is set, which a person's opponent takes as on and all else as off.
    pub own_book: Option<bool>,
    pub(super) is_full_width: bool,
    pub(super) most_pieces_probed: usize,
}

impl Options {
    pub const DEFAULT: Self = Self {
        threads: 1,
        lines: 1,
        move_overhead: Duration::from_millis(10),
        shows_win_draw_loss: false,
        opponent: Opponent::Perfect,
        limits_strength: false,
        elo: 1500,
        own_book: None,
        is_full_width: false,
        most_pieces_probed: 7,
    };

    /// For an analysis of the best `lines` moves, whatever level and style the engine plays at.
    pub fn for_analysis(self, lines: usize) -> Self {
        let (opponent, move_overhead) = (Opponent::Perfect, Duration::ZERO);
        Self {
            lines,
            limits_strength: false,
            own_book: Some(false),
            opponent,
            move_overhead,
            ..self
        }
    }

    /// The level, unless it plays at full strength.
    pub fn level(&self) -> Option<u32> {
        (self.limits_strength && self.elo < *ELO_RANGE.end()).then_some(self.elo)
    }
}

pub struct Declaration {
    pub name: &'static str,
    pub domain: Domain,
    pub default: String,
    effect: Effect,
}

enum Effect {
    /// Is given the number, or 1 for `true`, or the place of the choice.
    Store(fn(&mut Options, usize)),
    Act(fn(Change) -> Result<(), String>),
}

/// An option with a value from its domain, and all that it may alter.
struct Change<'a> {
    name: &'static str,
    value: &'a str,
    number: i64,
    engine: &'a mut Engine,
    board: &'a mut Board,
    warnings: &'a mut Vec<String>,
}

impl Games {
    /// The options while `game` is played.
    pub fn options(&self, game: GameKind) -> Vec<Declaration> {
        use Domain::{Button, Choice, Range, Switch, Text};
        use Effect::{Act, Store};
        let mut all = Vec::<Declaration>::new();
        let mut add = |name, domain, default: &dyn ToString, effect| {
            if all.iter().all(|known| known.name != name) {
                all.push(Declaration { name, domain, default: default.to_string(), effect });
            }
        };
        let Options { threads, lines, move_overhead, elo, .. } = Options::DEFAULT;
        add("Hash", Range(1, 1 << 20), &DEFAULT_TABLE_MEBIBYTES, Act(resize_table));
        add("Threads", Range(1, 256), &threads, Act(use_threads));
        add("MultiPV", Range(1, 500), &lines, Store(|it, lines| it.lines = lines));
        let overhead = Store(|it, time| it.move_overhead = Duration::from_millis(time as u64));
        add("Move Overhead", Range(0, 10_000), &move_overhead.as_millis(), overhead);
        // It tells the client that `go ponder` works; the search is the same either way.
        add("Ponder", Switch, &false, Store(|_, _| ()));
        add("Clear Hash", Button, &"", Act(forget));
        for (name, domain, default) in self.iter().flat_map(|game| game.start().settings()) {
            add(name, domain, &default, Act(configure));
        }
        add("UCI_ShowWDL", Switch, &false, Store(|it, on| it.shows_win_draw_loss = on == 1));
        add("UCI_LimitStrength", Switch, &false, Store(|it, on| it.limits_strength = on == 1));
        let levels = Range((*ELO_RANGE.start()).into(), (*ELO_RANGE.end()).into());
        add("UCI_Elo", levels, &elo, Store(|it, elo| it.elo = elo as u32));
        for name in self.iter().filter_map(|game| game.tablebase_option) {
            add(name, Text, &"", Act(use_tablebases));
        }
        let limit = Store(|it, pieces| it.most_pieces_probed = pieces);
        add("SyzygyProbeLimit", Range(0, 7), &Options::DEFAULT.most_pieces_probed, limit);
        add("OwnBook", Switch, &false, Store(|it, on| it.own_book = Some(on == 1)));
        add("BookFile", Text, &"", Act(use_book));
        add("EvalFile", Text, &"", Act(use_weights));
        add("Game", Choice(self.names()), &game.name, Act(select_game));
        add("Search", Choice(vec!["tuned", "fullwidth"]), &"tuned", Act(choose_search));
        let face = Store(|it, choice| it.opponent = [Opponent::Perfect, Opponent::Random][choice]);
        add("Opponent", Choice(vec!["perfect", "random"]), &"perfect", face);
        for it in game.tunables.iter().filter(|_| cfg!(feature = "tune")) {
            add(it.name, Range(it.min.into(), it.max.into()), &it.default, Act(tune));
        }
        all
    }

    /// The option of this name, in any letter case, and the one spelling of its value.
    pub fn read_option(
        &self,
        game: GameKind,
        name: &str,
        value: &str,
    ) -> Result<(Declaration, String), String> {
        let mut all = self.options(game);
        let find = |name| all.iter().position(|known| known.name.eq_ignore_ascii_case(name));
        let Some(place) = find(name) else {
            let lacks_keyword = name.rsplit_once(' ').and_then(|(start, last)| {
                let whole = format!("{} value {last}", all[find(start)?].name);
                Some(format!("; did you mean {}?", quoted(&whole)))
            });
            let hint =
                lacks_keyword.unwrap_or_else(|| suggestion(name, all.iter().map(|it| it.name)));
            return Err(format!("unknown option {}{hint}", quoted(name)));
        };
        let option = all.swap_remove(place);
        let value = match option.name {
            "Game" => self.find(value).map(|game| game.name.into()),
            _ => option.domain.read(value),
        };
        value.map_err(|why| unchanged(option.name, why)).map(|value| (option, value))
    }
}

fn unchanged(name: &str, why: String) -> String {
    format!("option '{name}' is unchanged: {why}")
}

impl Engine {
    /// `board` holds the game that is being played, which some options change.
    pub fn set_option(
        &mut self,
        (name, value): (&str, &str),
        board: &mut Board,
        warnings: &mut Vec<String>,
    ) -> Result<(), String> {
        let (Declaration { name, domain, effect, .. }, value) =
            self.games.read_option(board.game(), name, value)?;
        let number = match domain {
            Domain::Switch => (value == "true").into(),
            Domain::Choice(choices) => choices.iter().take_while(|&&it| it != value).count() as i64,
            _ => value.parse().unwrap_or(0),
        };
        match effect {
            Effect::Store(store) => store(&mut self.options, number as usize),
            Effect::Act(act) => {
                let change = Change { name, value: &value, number, engine: self, board, warnings };
                act(change).map_err(|why| unchanged(name, why))?;
            }
        }
        Ok(())
    }
}

fn resize_table(Change { engine, number, .. }: Change) -> Result<(), String> {
    engine.resize_table(number as usize).map_err(|why| format!("cannot have {number} MiB: {why}"))
}

fn use_threads(Change { engine, number, warnings, .. }: Change) -> Result<(), String> {
    engine.options.threads = number as usize;
    warnings.extend(too_many_threads(engine.options.threads));
    Ok(())
}

fn forget(change: Change) -> Result<(), String> {
    change.engine.forget();
    Ok(())
}

fn configure(Change { engine, name, value, board, .. }: Change) -> Result<(), String> {
    engine.games.configure(name, value, board).map_err(|why| why.0)
}

/// They go to their game whether or not it is being played.
fn use_tablebases(Change { engine, name, value, warnings, .. }: Change) -> Result<(), String> {
    let games = engine.games.clone();
    for game in games.iter().filter(|game| game.tablebase_option == Some(name)) {
        if engine.of(game).use_tablebases(value, warnings) && game == engine.searched {
            engine.forget();
        }
    }
    Ok(())
}

fn use_weights(Change { engine, value, board, .. }: Change) -> Result<(), String> {
    let loaded = engine.use_weights(board.game(), value);
    loaded.map_err(|why| format!("cannot load {}: {why}", quoted(value)))
}

fn use_book(Change { engine, value, board, .. }: Change) -> Result<(), String> {
    let game = board.game();
    let book = if value.is_empty() {
        Ok(Book::built_in(&game))
    } else {
        Book::load(value.as_ref(), game.name)
    };
    engine.use_book(game, book.map_err(|why| format!("cannot load {}: {why}", quoted(value)))?);
    Ok(())
}

/// Clients resend options at any time, so the game in play keeps its position.
fn select_game(Change { engine, value, board, .. }: Change) -> Result<(), String> {
    let game = engine.games.find(value)?;
    if game != board.game() {
        *board = engine.games.start(game);
        engine.prepare_for(game);
    }
    Ok(())
}

fn choose_search(Change { engine, value, .. }: Change) -> Result<(), String> {
    let is_full_width = value == "fullwidth";
    if std::mem::replace(&mut engine.options.is_full_width, is_full_width) != is_full_width {
        engine.forget();
    }
    Ok(())
}

fn tune(Change { name, number, board, .. }: Change) -> Result<(), String> {
    board.game().tunables.iter().filter(|it| it.name == name).for_each(|it| it.set(number as i32));
    Ok(())
}
