//! Talking to the binary.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, unbounded};

pub const BINARY: &str = env!("CARGO_BIN_EXE_plyward");
/// Only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    pub process: Child,
    replies: Receiver<String>,
}

impl Client {
    pub fn new() -> Self {
        Self::of(&mut Command::new(BINARY))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, replies)) =
            (BufReader::new(process.stdout.take().unwrap()), unbounded());
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { process, replies }
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.process.stdin.as_mut().unwrap().write_all(bytes).unwrap();
        self
    }

    /// Sends the commands, which `; ` separates, in one write.
    pub fn send(&mut self, commands: &str) -> &mut Self {
        self.send_bytes(format!("{}\n", commands.replace("; ", "\n")).as_bytes())
    }

    pub fn next_line(&mut self) -> Option<String> {
        match self.replies.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => panic!("the daemon hangs"),
            reply => reply.ok(),
        }
    }

    /// The replies up to and including the first that starts with `start`.
    pub fn until(&mut self, start: &str) -> Replies {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(start)) {
            lines.push(self.next_line().unwrap_or_else(|| panic!("no '{start}' in {lines:#?}")));
        }
        Replies(lines)
    }

    /// Ends the input, and returns the remaining replies of a daemon that then exits with success.
    pub fn finish(&mut self) -> Replies {
        drop(self.process.stdin.take());
        self.await_exit()
    }

    pub fn await_exit(&mut self) -> Replies {
        let replies = Replies(std::iter::from_fn(|| self.next_line()).collect());
        assert!(self.process.wait().unwrap().success(), "{replies:#?}");
        replies
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// All replies to the commands and the end of input.
pub fn run(commands: &str) -> Replies {
    Client::new().send(commands).finish()
}

/// Each response of GTP, without the empty line that must end it.
pub fn gtp(commands: &str) -> Vec<String> {
    let text = run(commands).0.join("\n") + "\n";
    assert!(text.ends_with("\n\n"), "{text}");
    text.split_terminator("\n\n").map(|response| response.trim_end().into()).collect()
}

#[derive(Debug)]
pub struct Replies(pub Vec<String>);

impl Replies {
    /// What follows `start` in each line that has it.
    pub fn after(&self, start: &str) -> Vec<&str> {
        self.0.iter().filter_map(|line| line.strip_prefix(start)).collect()
    }

    pub fn best_moves(&self) -> Vec<&str> {
        self.after("bestmove ").iter().map(|rest| rest.split(' ').next().unwrap()).collect()
    }

    pub fn errors(&self) -> Vec<&str> {
        self.after("info string error: ")
    }

    /// The first word of each line that is not `info`.
    pub fn outline(&self) -> Vec<&str> {
        let firsts = self.0.iter().map(|line| line.split(' ').next().unwrap());
        firsts.filter(|&first| first != "info").collect()
    }

    pub fn infos(&self) -> Vec<Info<'_>> {
        self.0.iter().filter(|line| line.starts_with("info depth")).map(|line| Info(line)).collect()
    }

    pub fn last_info(&self) -> Info<'_> {
        self.infos().pop().unwrap_or_else(|| panic!("no search in {self:#?}"))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Info<'a>(pub &'a str);

impl<'a> Info<'a> {
    pub fn words_after(self, key: &str) -> Vec<&'a str> {
        self.0.split(' ').skip_while(|&word| word != key).skip(1).collect()
    }

    pub fn number(self, key: &str) -> i64 {
        self.words_after(key)[0].parse().unwrap()
    }

    pub fn score(self) -> String {
        self.words_after("score")[..2].join(" ")
    }

    pub fn pv(self) -> Vec<&'a str> {
        self.words_after("pv")
    }
}
