use std::io::{self, Cursor, Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{Loaded, ReadError, Source, Stream, read};
use crate::engine::Board;

fn start_of(name: &str) -> Board {
    crate::App::new().games().find(name).unwrap().start()
}

fn shown(loaded: Result<Loaded, ReadError>) -> String {
    loaded.map_or_else(|it| it.to_string(), |it| format!("{}: {}", it.line, it.document.text()))
}

fn streamed(game: &str, bytes: impl Read + 'static) -> impl Iterator<Item = String> {
    let (model, mut stream) = (start_of(game), Source::new(bytes).and_then(Stream::new).unwrap());
    std::iter::from_fn(move || stream.next_game(&model, |_| true).map(shown))
}

#[test]
fn a_stream_gives_what_the_whole_text_does() {
    let remark = |length: usize| "a long remark\r\n".repeat(length / 15);
    for (game, sound, faulty) in [
        ("chess", "[Event \"é\"]\r\n\r\n1. e4 {@} e5 *\r\n", "[Event \"a\"]\n\n1. e4 e4 *\n"),
        ("othello", "(;GM[Othello]B[f5]CO[@];)\n", "(;GM[Othello]B[a1];)\n"),
        ("go", "(;GM[1]SZ[5];B[aa]C[@](;W[bb]C[@])(;W[cc]))\n", "(;GM[1]SZ[5];B[aa]?)\n"),
    ] {
        let games = [7_000, 2_500_000, 90_000, 600_000, 10, 900_000];
        let text = games.map(|length| sound.replace('@', &remark(length)) + faulty).concat();
        let whole = Vec::from_iter(read(&text, &start_of(game)).map(shown));
        assert_eq!(whole.len(), 12);
        assert!(streamed(game, Cursor::new(text)).eq(whole), "{game}");
    }
}

#[test]
fn the_first_game_of_an_endless_file_comes() {
    let endless = Cursor::new("1. d4 *\n").chain(io::repeat(b'\n').take(1 << 21));
    struct Forbidden;
    impl Read for Forbidden {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("the stream has read too far");
        }
    }
    assert!(streamed("chess", endless.chain(Forbidden)).next().unwrap().contains("1. d4"));
}

#[test]
fn gzip_is_unpacked_as_far_as_it_is_whole() {
    let text =
        String::from_iter((0..300).map(|round| format!("[Round \"{round}\"]\n1. e4 e5 *\n")));
    let mut packer = GzEncoder::new(Vec::new(), Compression::none());
    packer.write_all(text.as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    let whole = Vec::from_iter(streamed("chess", Cursor::new(text)));
    assert!(streamed("chess", Cursor::new(packed.clone())).eq(whole.clone()));
    let mut cut =
        Vec::from_iter(streamed("chess", Cursor::new(packed[..packed.len() - 14].to_vec())));
    assert!(cut.pop().unwrap().starts_with("line 599: cannot read the rest"));
    assert_eq!(cut, whole[..299]);
}

#[test]
fn wthor_has_its_names_from_the_files_beside_it() {
    let header = |games: u8| vec![20, 26, 1, 2, games, 0, 0, 0, 0, 0, 0xbc, 7, 8, 0, 22, 0];
    let padded = |start: &[u8], length| [start, &vec![0; length - start.len()]].concat();
    let game = padded(&[3, 0, 1, 0, 9, 0, 40, 33, 56, 64, 33], 68);
    let folder = tempfile::tempdir().unwrap();
    let players = [header(0), padded(b"???", 20), padded(b"M\xfcller \"A\"", 20)].concat();
    std::fs::write(folder.path().join("WTHOR.JOU"), players).unwrap();
    let path = folder.path().join("a.wtb");
    std::fs::write(&path, [header(3), game.clone(), game].concat()).unwrap();

    let mut stream = Source::open(&path).and_then(Stream::new).unwrap();
    let model = start_of("othello");
    assert_eq!(stream.game(&[start_of("chess").game(), model.game()]), Some(model.game()));
    let second = stream.next_game(&model, |it| it.number == 2).unwrap().unwrap();
    assert_eq!(
        (second.line, second.board.position_command()),
        (2, "startpos moves f5 d6 c3".into())
    );
    let tags =
        ["Event", "Date", "Black", "White", "Result"].map(|it| second.document.tag(it).unwrap());
    assert_eq!(tags, ["Tournament 3", "1980", "Müller \"A\"", "Player 9", "40-24"]);
    let fault = shown(stream.next_game(&model, |_| true).unwrap());
    assert_eq!(fault, "line 3: cannot read the rest: this WTHOR file is cut short");
}
