//! Self-play, training and loading, as a user runs them.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use assert_cmd::Command;
use assert_cmd::assert::Assert;

const BINARY: &str = env!("CARGO_BIN_EXE_plyward");
const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/training");

/// What `v1.weights` makes of two positions, by a separate reading of `docs/formats.md`.
const V1_SCORES: [(&str, i32); 2] = [
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 578),
    ("6k1/5p2/1P6/8/2r5/4N3/8/3R2K1 b", -74),
];

fn plyward(folder: &Path, arguments: &str) -> Assert {
    Command::new(BINARY).current_dir(folder).args(arguments.split(' ')).assert()
}

fn stdout(run: &Assert) -> String {
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

fn stderr(run: &Assert) -> String {
    String::from_utf8(run.get_output().stderr.clone()).unwrap()
}

fn daemon(folder: &Path, commands: &str) -> Vec<String> {
    let run = Command::new(BINARY).current_dir(folder).write_stdin(commands).assert().success();
    stdout(&run).lines().map(String::from).collect()
}

/// A scratch folder that holds the samples of the stored formats.
fn folder_with_samples() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for sample in fs::read_dir(SAMPLES).unwrap().map(Result::unwrap) {
        fs::copy(sample.path(), folder.path().join(sample.file_name())).unwrap();
    }
    folder
}

#[test]
fn a_network_trained_from_nothing_learns_what_material_is_worth() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    plyward(folder, "selfplay --games 100 --nodes 20 --weights handwritten --out a.games")
        .success();
    plyward(
        folder,
        "selfplay --games 60 --nodes 200 --interior --weights handwritten --seed 2 --out b.games",
    )
    .success();
    let train =
        "train a.games b.games --hidden 32 --epochs 6 --lookahead 0 --rate 0.005 --threads 2 --out";
    let first = plyward(folder, &format!("{train} first")).success();
    assert!(stdout(&first).contains("validation loss 0.0"), "{}", stdout(&first));
    plyward(folder, &format!("{train} second")).success();
    assert_eq!(fs::read(folder.join("first")).unwrap(), fs::read(folder.join("second")).unwrap());
    assert!(fs::read_to_string(folder.join("first.svg")).unwrap().contains("validation"));
    assert!(!folder.join("first.checkpoint").exists());

    let pieces_up = "position fen 4k3/pppp4/8/8/8/8/PPPP4/RNBQK3";
    let scores_by = |weights: &str| -> Vec<i32> {
        let commands = format!(
            "setoption name EvalFile value {weights}\n{pieces_up} w\neval\n{pieces_up} b\neval"
        );
        daemon(folder, &commands).iter().map(|line| line[5..].parse().unwrap()).collect()
    };
    let scores = scores_by("first");
    assert!(scores[0] > 30 && scores[1] < -30, "{scores:?}");

    // On so wide a scale, every score stands for nearly even chances.
    let wide = plyward(folder, &format!("{train} wide --score-scale 10000")).success();
    assert_eq!(stderr(&wide).matches("score scale 10000").count(), 2, "{}", stderr(&wide));
    assert!(scores_by("wide")[0].abs() < scores[0] / 2, "{:?}", scores_by("wide"));
    let othello = plyward(folder, "train --game othello a.games --score-scale 9 --out o").failure();
    assert!(stderr(&othello).contains("--score-scale is not for othello"), "{}", stderr(&othello));
}

#[test]
fn self_play_continues_a_cut_run_to_the_same_file_in_any_game() {
    let scratch = tempfile::tempdir().unwrap();
    for game in ["chess", "tictactoe", "othello", "checkers"] {
        let command =
            format!("selfplay --game {game} --games 4 --nodes 50 --threads 1 --out {game}");
        plyward(scratch.path(), &command).success();
        let whole = fs::read(scratch.path().join(game)).unwrap();
        fs::write(scratch.path().join(game), &whole[..whole.len() - 3]).unwrap();
        assert!(stdout(&plyward(scratch.path(), &command).success()).starts_with("1 games and "));
        assert_eq!(fs::read(scratch.path().join(game)).unwrap(), whole);
        fs::write(scratch.path().join(game), &whole[..5]).unwrap();
        plyward(scratch.path(), &command).success();
        assert_eq!(fs::read(scratch.path().join(game)).unwrap(), whole);
    }
}

#[test]
fn a_killed_training_continues_to_the_same_weights() {
    let scratch = folder_with_samples();
    let (folder, train) =
        (scratch.path(), "train v1.games --hidden 32 --epochs 60 --threads 1 --out");
    plyward(folder, &format!("{train} whole")).success();
    let mut command = std::process::Command::new(BINARY);
    command.current_dir(folder).args(train.split(' ')).arg("killed").stderr(Stdio::null());
    let mut process = command.spawn().unwrap();
    while !folder.join("killed.checkpoint").exists() {
        assert!(process.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    process.kill().unwrap();
    process.wait().unwrap();
    let other_settings = plyward(folder, &format!("{train} killed --seed 9")).code(1);
    assert!(stderr(&other_settings).contains("other games or settings"));
    assert!(
        stderr(&plyward(folder, &format!("{train} killed")).success())
            .contains("continuing after epoch")
    );
    assert_eq!(fs::read(folder.join("killed")).unwrap(), fs::read(folder.join("whole")).unwrap());
}

/// The first 32 bytes of a stored file.
fn header(magic: &str, version: u8, game: &str) -> Vec<u8> {
    let mut header = [magic.as_bytes(), &[version, 0], game.as_bytes()].concat();
    header.resize(32, 0);
    header
}

fn write_sealed(path: &Path, mut bytes: Vec<u8>) {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    fs::write(path, bytes).unwrap();
}

/// A checkpoint is too large to keep, so the sample is made from its layout.
#[test]
fn chess_files_of_every_released_version_open_whole() {
    /// Stands for the sample games and weights with the settings below.
    const RUN: u64 = 0xb590_e17d_c060_05ba;
    const PARAMETERS: u32 = 104_330;
    let scratch = folder_with_samples();
    let mut checkpoint = header("PLYWCKPT", 1, "chess");
    checkpoint.extend(RUN.to_le_bytes());
    checkpoint.extend(1_u32.to_le_bytes());
    checkpoint.extend([0.25_f32; 3].into_iter().flat_map(f32::to_le_bytes));
    checkpoint.extend(PARAMETERS.to_le_bytes());
    checkpoint.extend((0..3 * PARAMETERS).flat_map(|_| 0.01_f32.to_le_bytes()));
    write_sealed(&scratch.path().join("v1.checkpoint"), checkpoint);
    let settings = "--epochs 2 --result-weight 0.1 --lookahead 0.8 --rate 0.002 --weight-decay 0.1";
    let train =
        plyward(scratch.path(), &format!("train v1.games --from v1.weights --out v1 {settings}"))
            .success();
    assert!(stderr(&train).contains("v1.games: 2 games, 3798 positions"), "{}", stderr(&train));
    assert!(stderr(&train).contains("continuing after epoch 1"), "{}", stderr(&train));
    for (position, score) in V1_SCORES {
        let commands =
            format!("setoption name EvalFile value v1.weights\nposition fen {position}\neval");
        assert_eq!(daemon(scratch.path(), &commands), [format!("eval {score}")]);
    }
    let train = plyward(scratch.path(), "train v2.games --hidden 32 --epochs 1 --out v2").success();
    assert!(stderr(&train).contains("v2.games: 3 games, 170 positions"), "{}", stderr(&train));
}

/// The sample is that of version 1, with its inputs in one king bucket and zeros in the others. Its
/// curve has a middle of 50, which doubles each score.
#[test]
fn chess_weights_of_version_2_select_their_inputs_by_the_king() {
    const INPUT_BYTES: usize = 2304 * 32 * 2;
    let scratch = folder_with_samples();
    let v1 = fs::read(scratch.path().join("v1.weights")).unwrap();
    let (before, rest) = v1[32..v1.len() - 4].split_at(6 + 8 * 2 * 237 * 2);
    let (inputs, after) = rest.split_at(INPUT_BYTES);
    let [kings_on_e, kings_on_g] = V1_SCORES;
    for (count, bucket, (position, score)) in
        [(4, 1, kings_on_e), (4, 0, kings_on_g), (8, 3, kings_on_e), (8, 1, kings_on_g)]
    {
        let mut file = header("PLYWEVAL", 2, "chess");
        file.extend(9_u64.to_le_bytes());
        file.extend([50_f32, 50.0, 20.0, 20.0].into_iter().flat_map(f32::to_le_bytes));
        let zeros = |buckets| vec![0; buckets * INPUT_BYTES];
        file.extend([before, &zeros(bucket), inputs, &zeros(count - 1 - bucket), after].concat());
        write_sealed(&scratch.path().join("v2"), file);
        let commands = format!("setoption name EvalFile value v2\nposition fen {position}\neval");
        assert_eq!(daemon(scratch.path(), &commands), [format!("eval {}", 2 * score)]);
    }
}

#[test]
fn the_pgn_of_a_match_trains_a_network_and_fits_its_chances() {
    let scratch = folder_with_samples();
    let folder = scratch.path();
    let engines = format!("--engine cmd={BINARY} nodes=60 --engine cmd={BINARY} nodes=70");
    plyward(folder, &format!("match {engines} --games 44 --concurrency 1 --out match")).success();
    let train = "train match/games.pgn openbench.pgn.tar --hidden 32 --epochs 1 --out new";
    let log = stderr(&plyward(folder, train).success());
    assert!(log.contains("games.pgn: 44 games") && log.contains(".tar: 4 games"), "{log}");

    let report = stdout(&plyward(folder, "chances match/games.pgn --out fitted").success());
    let curve = |report: &str, label: &str| {
        let line = report.lines().find(|line| line.starts_with(label)).unwrap();
        line.split_once(": ").unwrap().1.to_string()
    };
    assert_ne!(curve(&report, "as stated"), curve(&report, "fitted to 44 games"));
    let again = stdout(&plyward(folder, "chances match/games.pgn --weights fitted").success());
    assert_eq!(curve(&again, "as stated"), curve(&report, "fitted"));
    assert!(stderr(&plyward(folder, "chances v2.games").code(1)).contains("it takes 40 games"));
}

/// A file of these weights is too large to keep, so the sample is made from its layout. The scores
/// come from a separate reading of `docs/formats.md`.
#[test]
fn othello_files_of_every_released_version_open_whole() {
    let scratch = folder_with_samples();
    let mut weights = header("PLYWEVAL", 1, "othello");
    weights.resize(32 + 6 * 4, 0);
    let value = |index: u64| (index * index % 1009 % 101 * 2) as i16 - 100;
    weights.extend((0..143_979 * 8).flat_map(|index| value(index).to_le_bytes()));
    write_sealed(&scratch.path().join("v1-othello.weights"), weights);
    let commands = "setoption name Game value othello\n\
        setoption name EvalFile value v1-othello.weights\neval\n\
        position fen --XO-O----XOOX--XXXXOXO--OXOOXX--XOXXXOO--OOXO----O-XX------O--- O\neval";
    assert_eq!(daemon(scratch.path(), commands), ["eval -1260", "eval 42"]);
    let train =
        "train v1-othello.games --game othello --from v1-othello.weights --epochs 1 --out new";
    assert!(stderr(&plyward(scratch.path(), train).success()).contains("2 games, 105 positions"));
}

#[test]
fn bad_weights_are_refused_while_the_current_ones_stay() {
    let scratch = folder_with_samples();
    let weights = fs::read(scratch.path().join("v1.weights")).unwrap();
    fs::write(scratch.path().join("cut"), &weights[..weights.len() / 2]).unwrap();
    for (file, cause) in
        [("cut", "cut short"), ("v1.games", "not a file of weights"), (".", "not a regular file")]
    {
        let load = "setoption name EvalFile value";
        let replies =
            daemon(scratch.path(), &format!("eval\n{load} v1.weights\neval\n{load} {file}\neval"));
        assert!(replies[2].contains(cause), "{replies:?}");
        assert!(replies[0] != replies[1] && replies[1] == replies[3], "{replies:?}");
    }
}

#[test]
fn a_slip_of_the_hand_costs_no_file() {
    let scratch = folder_with_samples();
    let widen = "train v1.games --from v1.weights --hidden 64 --epochs 1 --out wide.weights";
    plyward(scratch.path(), widen).success();
    for (command, cause) in [
        ("train v1.games --out v1.games", "not a file of weights"),
        ("train v1.weights --out new", "not a file of self-play games"),
        ("train v1.games --game tictactoe --out new", "no evaluation to train"),
        ("train v1.games --from wide.weights --hidden 32 --out new", "cannot narrow the 64 units"),
        ("train v1.games --out no/folder", "cannot write no/folder: "),
        ("probcut v1.games --game chess --weights v1.weights", "only othello"),
        ("selfplay --games 1 --out v1.weights", "not a file of self-play games"),
        ("selfplay --games 1 --game othello --out v1.games", "for the game 'chess'"),
    ] {
        let run = plyward(scratch.path(), command).code(1);
        assert!(stderr(&run).contains(cause), "{command}: {}", stderr(&run));
    }
    for name in ["v1.games", "v1.weights"] {
        assert_eq!(
            fs::read(scratch.path().join(name)).unwrap(),
            fs::read(Path::new(SAMPLES).join(name)).unwrap()
        );
    }
}

#[test]
fn othello_learns_from_the_disc_count_to_beat_it() {
    let scratch = tempfile::tempdir().unwrap();
    let othello = |command: &str| plyward(scratch.path(), &format!("{command} --game othello"));
    othello("selfplay --weights discs --games 300 --nodes 20 --random-plies 40 --out games")
        .success();
    othello("train games --epochs 20 --rate 0.01 --out weights").success();
    assert!(
        stderr(&othello("probcut games --weights weights --positions 2").code(1))
            .contains("too few")
    );
    assert!(
        stderr(&othello("train games --hidden 32 --out other").code(1))
            .contains("is for a network")
    );
    let engine = |name| format!("--engine cmd={BINARY} option.EvalFile={name}");
    let games = "--each depth=1 --games 40 --concurrency 1 --json";
    let result =
        stdout(&othello(&format!("match {} {} {games}", engine("weights"), engine("discs"))));
    let result: serde_json::Value = serde_json::from_str(&result).unwrap();
    assert!(result["mean_margin"].as_f64().unwrap() > 8.0, "{result}");
}

#[test]
fn training_leaves_a_file_that_is_named_like_its_draft_alone() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    plyward(folder, "selfplay --games 5 --nodes 20 --out net.part").success();
    let games = fs::read(folder.join("net.part")).unwrap();
    plyward(folder, "train net.part --out net --epochs 1 --hidden 32").success();
    assert!(folder.join("net").exists());
    assert_eq!(fs::read(folder.join("net.part")).unwrap(), games);
}

#[test]
fn a_second_training_for_the_same_file_is_refused_by_name() {
    let scratch = folder_with_samples();
    let folder = scratch.path();
    let arguments = "train v1.games --out net --hidden 32 --epochs 100000";
    let mut first = std::process::Command::new(BINARY);
    first.current_dir(folder).args(arguments.split(' ')).stdout(Stdio::null());
    let mut first = first.stderr(Stdio::null()).spawn().unwrap();
    while !folder.join("net.checkpoint").exists() {
        assert!(first.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    let second = stderr(&plyward(folder, arguments).code(1));
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(second.contains("net") && second.contains("another run is writing it"), "{second}");
}
