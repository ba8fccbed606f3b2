//! `plyward tree`

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;
use std::thread;

use anyhow::{Context, anyhow, bail};
use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;

use super::input::read_text;
use super::options::Setup;
use super::progress::note;
use crate::engine::{Board, GameKind};
use crate::game::{Game, Side};
use crate::games::tree::TreeGame;
use crate::support::text::{content_lines, quoted};
use crate::tree::{
    self, Algorithm, Exercise, Extras, Format, Frontier, MoveOrder, Opponent, Report, Size,
    Solution, Tree, Unfolding,
};

/// Fill in a game tree, or that of a position, and show the reasoning
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plyward tree '[[3,12,8],[2,4,6],[14,5,2]]' --trace
  plyward tree --random 3x3 --seed 7 --worksheet --format tikz > exercise.tex
  plyward tree your-game.efg --format svg > your-game.svg
  plyward tree --game tictactoe 'startpos moves b2 a1' --format html > search.html")]
pub struct Arguments {
    /// Nested lists, a JSON or Python literal, or Gambit .efg; with --game, a position (`startpos`
    /// or its text, then any `moves ...`). Give a file, `-` for stdin, or the text itself
    #[arg(allow_hyphen_values = true, required_unless_present = "random")]
    input: Option<String>,

    /// Make up a tree of this size, such as 3x2, with distinct leaves, one best move and some cuts
    #[arg(long, value_name = "WIDTHxDEPTH", conflicts_with_all = ["input", "depth"])]
    random: Option<Size>,

    /// Which random tree; a seed always gives the same one [default: 1]
    #[arg(long, value_name = "N", conflicts_with = "input")]
    seed: Option<u64>,

    /// Let chance make the last move of the random tree
    #[arg(long, conflicts_with = "input")]
    chance: bool,

    /// Order the moves of the random tree for alpha-beta's best or worst case
    #[arg(long, ignore_case = true, conflicts_with = "input")]
    order: Option<MoveOrder>,

    /// Leave out all that is to be worked out; the same command without this gives the key
    #[arg(long)]
    worksheet: bool,

    /// How to solve it [default: alphabeta, or backward where leaves are payoff vectors]
    #[arg(long, ignore_case = true)]
    algorithm: Option<Algorithm>,

    /// Look only this many moves ahead [default: to the end]
    #[arg(long, value_name = "N")]
    depth: Option<usize>,

    /// Who moves at the root of nested lists, a literal or a random tree [default: max]
    #[arg(long, ignore_case = true, value_name = "PLAYER")]
    root: Option<Root>,

    /// Whom the root's player expects to face
    #[arg(long, ignore_case = true, default_value = "perfect")]
    opponent: Opponent,

    /// How a game's positions are scored at the depth limit [default: engine]
    #[arg(long, ignore_case = true)]
    evaluation: Option<Frontier>,

    /// What to write; html is a page that steps through the search, or lets you practise it
    #[arg(long, ignore_case = true, default_value = "text")]
    format: Format,

    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Add each step of the search, with alpha, beta and the reason for each cut (text and json)
    #[arg(long)]
    trace: bool,

    /// Add a reply to every move that the opponent could make (text and json)
    #[arg(long)]
    strategy: bool,

    /// Fold the tree to this many nodes [default: 100, html 2000, json 1000]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1_000_000))]
    max_nodes: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Root {
    Max,
    Min,
}

pub fn run(arguments: Arguments, setup: Setup) -> anyhow::Result<ExitCode> {
    let is_position =
        arguments.input.iter().any(|it| it.split_whitespace().next() == Some("startpos"));
    let game = (setup.is_game_named || is_position).then(|| setup.game());
    if let Some(conflict) = arguments.conflict(game) {
        note(format_args!("error: {conflict}"));
        return Ok(ExitCode::from(2));
    }
    let worker = thread::Builder::new().stack_size(tree::STACK_BYTES);
    let worker = worker
        .spawn(move || arguments.explain(game.map(|_| &setup)))
        .context("cannot start the search")?;
    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    fn first(&self) -> Option<Side> {
        self.root.map(|root| match root {
            Root::Max => Side::First,
            Root::Min => Side::Second,
        })
    }

    fn conflict(&self, game: Option<GameKind>) -> Option<&'static str> {
        let has_extras = matches!(self.format, Format::Text | Format::Json);
        if self.root.is_some() && game.is_some() {
            Some("--root does not go with --game, where the side to move is MAX")
        } else if self.random.is_some() && game.is_some_and(|game| game.name != TreeGame::NAME) {
            Some("--random makes a tree of its own, so it does not go with --game")
        } else if self.chance && self.random.is_some_and(|size| size.depth < 2) {
            Some("--chance makes the last move, so the depth must be at least 2")
        } else if self.worksheet && self.format() == Format::Json {
            Some("--worksheet is for people, so it goes with every format but json")
        } else if self.opponent == Opponent::Random && self.algorithm == Some(Algorithm::Backward) {
            Some(
                "--opponent random keeps a minimax value, which --algorithm backward does not have",
            )
        } else if self.strategy && !has_extras
            || self.trace && !has_extras && self.format != Format::Html
        {
            Some("--trace and --strategy need --format text or json")
        } else {
            None
        }
    }

    fn explain(&self, game: Option<&Setup>) -> anyhow::Result<()> {
        let mut warnings = Vec::new();
        let has_evaluation = game.is_some_and(|setup| setup.game().name != TreeGame::NAME);
        if self.evaluation.is_some() && !has_evaluation {
            warnings.push("--evaluation is ignored, since a tree brings its own values".into());
        }
        let frontier = self.evaluation.filter(|_| has_evaluation).unwrap_or_default();
        let tree = match self.random {
            Some(size) => self.make_up(size, &mut warnings)?,
            None => self.load(game, frontier, &mut warnings)?,
        };
        let (algorithm, most_nodes) =
            (self.algorithm(&tree, &mut warnings), self.most_nodes(&tree));
        if self.worksheet && tree.size() > most_nodes {
            let advice = "give a smaller tree or a larger --max-nodes";
            warnings.push(format!("the worksheet is folded, so it cannot be worked out; {advice}"));
        }
        for warning in warnings {
            note(format_args!("warning: {warning}"));
        }
        let mut solution = if self.worksheet {
            Solution::blank(&tree, algorithm)
        } else {
            Solution::new(&tree, algorithm)
        };
        if self.opponent == Opponent::Random && !self.worksheet {
            solution.set_traps();
        }
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let extras = Extras { trace: self.trace, strategy: self.strategy };
        Report::new(&solution, self.format(), most_nodes).write(extras, &mut out)?;
        Ok(out.flush()?)
    }

    /// An exercise that is folded cannot be worked out, so it may be larger than other trees.
    fn most_nodes(&self, tree: &Tree) -> usize {
        const LARGEST_EXERCISE: usize = 500;
        let is_whole = (self.worksheet || self.random.is_some()) && tree.size() <= LARGEST_EXERCISE;
        self.max_nodes.unwrap_or(if is_whole { tree.size() } else { self.format().default_nodes() })
    }

    fn make_up(&self, size: Size, warnings: &mut Vec<String>) -> anyhow::Result<Tree> {
        let (seed, first) = (self.seed.unwrap_or(1), self.first().unwrap_or(Side::First));
        let exercise = Exercise { size, seed, has_chance: self.chance, order: self.order, first };
        if !exercise.allows_cuts() && self.algorithm.is_none_or(Algorithm::prunes) {
            warnings.push("nothing can be cut unless both players have a choice of moves".into());
        }
        Ok(exercise.tree()?)
    }

    fn load(
        &self,
        game: Option<&Setup>,
        frontier: Frontier,
        warnings: &mut Vec<String>,
    ) -> anyhow::Result<Tree> {
        let input = self.input.as_deref().unwrap_or_default();
        let is_file = input == "-" || Path::new(input).exists();
        let text: Cow<str> = match is_file {
            true => read_text(Path::new(input))?.into(),
            false if game.is_some() || tree::is_tree_text(input) => input.into(),
            false => {
                bail!("{} is neither a file nor a tree; a position needs --game", quoted(input))
            }
        };
        let is_for_people = self.format() != Format::Json;
        let unfolding = Unfolding { depth: self.depth, frontier, is_for_people };
        let tree = match game {
            Some(setup) => read_position(&text, setup.start.clone(), warnings).and_then(|board| {
                Ok(setup.engine()?.of(board.game()).unfold(&board, unfolding)?)
            }),
            None => self.read(&text, warnings),
        };
        if is_file && input != "-" { tree.context(input.to_owned()) } else { tree }
    }

    fn read(&self, text: &str, warnings: &mut Vec<String>) -> anyhow::Result<Tree> {
        let tree = tree::read(text, self.first(), warnings)?;
        Ok(if let Some(depth) = self.depth { tree.cut_at(depth)? } else { tree })
    }

    fn algorithm(&self, tree: &Tree, warnings: &mut Vec<String>) -> Algorithm {
        let algorithm = match (self.algorithm, self.opponent) {
            (Some(Algorithm::AlphaBeta), Opponent::Random) => {
                warnings.push(
                    "--opponent random needs every node's exact value, so minimax is used".into(),
                );
                Algorithm::Minimax
            }
            (Some(algorithm), _) => algorithm,
            (None, Opponent::Random) => Algorithm::Minimax,
            (None, Opponent::Perfect) if tree.has_vectors() => Algorithm::Backward,
            (None, Opponent::Perfect) => Algorithm::AlphaBeta,
        };
        if algorithm.is_zero_sum() && tree.has_vectors() {
            let doubt = match tree.players() {
                _ if !tree.is_constant_sum() => {
                    Some("the sum of the payoffs differs between leaves")
                }
                3.. => Some("there are more than two players"),
                _ => None,
            };
            warnings.extend(doubt.filter(|_| tree.players() > 1).map(|doubt| {
                format!(
                    "{doubt}, but this algorithm takes only the first player's payoff and has all \
                     others minimise it; --algorithm backward lets each maximise their own"
                )
            }));
        }
        algorithm
    }
}

/// Reads what would follow `position` in the daemon. The word `fen` may be left out.
fn read_position(
    text: &str,
    mut board: Board,
    warnings: &mut Vec<String>,
) -> anyhow::Result<Board> {
    let is = |word: &str, wanted: &str| word.eq_ignore_ascii_case(wanted);
    let mut words = content_lines(text)
        .flat_map(str::split_whitespace)
        .skip_while(|word| is(word, "position") || is(word, "fen"));
    let position: Vec<_> = words.by_ref().take_while(|word| !is(word, "moves")).collect();
    let (position, game) = (position.join(" "), board.game().name);
    board
        .set_up(Some(&*position).filter(|text| !is(text, "startpos")), warnings)
        .with_context(|| format!("{} is not a position of {game}", quoted(&position)))?;
    for (word, number) in words.zip(1..) {
        board.play_word(word).map_err(|error| anyhow!("move {number}: {error}"))?;
    }
    Ok(board)
}
