//! The binary on a pseudo-terminal, and the screen that a person would see.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use crossbeam_channel::{Receiver, unbounded};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

/// Only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(60);
/// Tall enough that nothing scrolls away.
const ROWS: u16 = 1000;
const COLUMNS: u16 = 80;

pub struct Screen {
    process: Child,
    keyboard: File,
    output: Receiver<Vec<u8>>,
    pub emulator: vt100::Parser,
    pub bytes: Vec<u8>,
}

impl Screen {
    /// In plain letters, at its first prompt.
    pub fn of(game: &str, folder: &Path) -> Self {
        let mut screen = Self::start(
            |it| it.args(["--game", game]).current_dir(folder).env("NO_COLOR", "1"),
            "",
        );
        screen.await_prompt(0, "");
        screen
    }

    /// `early` is typed before the program starts.
    pub fn start(adjust: impl FnOnce(&mut Command) -> &mut Command, early: &str) -> Self {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        fcntl_setfd(&master, FdFlags::CLOEXEC).unwrap();
        grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
        let name = ptsname(&master, Vec::new()).unwrap();
        let line = File::options().read(true).write(true).open(OsStr::from_bytes(name.as_bytes()));
        let (line, mut keyboard) = (line.unwrap(), File::from(master));
        tcsetwinsize(&line, Winsize { ws_row: ROWS, ws_col: COLUMNS, ws_xpixel: 0, ws_ypixel: 0 })
            .unwrap();
        keyboard.write_all(early.as_bytes()).unwrap();

        let mut command = Command::new(env!("CARGO_BIN_EXE_plyward"));
        command.env_clear().env("TERM", "xterm-256color").env("LANG", "C.UTF-8");
        command.stdin(line.try_clone().unwrap()).stdout(line.try_clone().unwrap()).stderr(line);
        let process = adjust(&mut command).spawn().unwrap();
        let (mut source, (sender, output)) = (keyboard.try_clone().unwrap(), unbounded());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = source.read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        let emulator = vt100::Parser::new(ROWS, COLUMNS, 0);
        Self { process, keyboard, output, emulator, bytes: Vec::new() }
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// From row `first` down to the cursor.
    pub fn text_from(&self, first: usize) -> String {
        let rows = self.emulator.screen().rows(0, COLUMNS).take(self.row() + 1).skip(first);
        rows.map(|row| row.trim_end().to_owned()).collect::<Vec<_>>().join("\n")
    }

    pub fn row(&self) -> usize {
        self.emulator.screen().cursor_position().0.into()
    }

    /// Waits until the text from row `first` on is as wanted, and returns it.
    pub fn wait(&mut self, first: usize, is_wanted: impl Fn(&str) -> bool) -> String {
        while !is_wanted(&self.text_from(first)) {
            let bytes = self.output.recv_timeout(PATIENCE);
            let bytes = bytes.unwrap_or_else(|_| panic!("stuck at\n{}", self.text_from(0)));
            self.emulator.process(&bytes);
            self.bytes.extend(bytes);
        }
        self.text_from(first)
    }

    pub fn await_prompt(&mut self, first: usize, after: &str) -> String {
        let is_prompt =
            |row: &str| row.strip_suffix('>').is_some_and(|it| it.chars().all(char::is_alphabetic));
        self.wait(first, |text| text.contains(after) && text.lines().last().is_some_and(is_prompt))
    }

    /// Types a line, and returns what follows it once that holds `expected` and a prompt.
    pub fn ask(&mut self, line: &str, expected: &str) -> String {
        let first = self.row() + 1;
        self.press(&format!("{line}\r"));
        self.await_prompt(first, expected)
    }

    /// The program has to end well, and leave the terminal fit for a shell.
    pub fn await_exit(&mut self) {
        while self.output.recv_timeout(PATIENCE).is_ok() {}
        assert!(self.process.wait().unwrap().success());
        let modes = tcgetattr(&self.keyboard).unwrap().local_modes;
        assert!(modes.contains(LocalModes::ICANON | LocalModes::ECHO));
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
