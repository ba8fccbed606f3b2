//! An engine's process: lines in and out by a deadline, and an end that is certain.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded};
use wait_timeout::ChildExt;

use crate::support::text::quoted;

/// What an engine may print in answer to one command.
pub const FLOOD_MIB: usize = 16;
/// How soon a wait notices that the match is over.
const TICK: Duration = Duration::from_millis(50);
/// How long a process has to end by itself.
const MOMENT: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The process has gone; the text says how.
    Ended(String),
    Late,
    Flooded,
    /// It answered a command with an error; the text gives both.
    Refused(String),
    /// The match is over, and nobody is to blame.
    Cancelled,
}

/// A pipe cannot be waited on with a limit, so each has a thread and a channel that can.
pub struct Process<'a> {
    child: Child,
    guardian: Option<Child>,
    input: Sender<String>,
    lines: Receiver<Vec<u8>>,
    last_words: Receiver<String>,
    cancelled: &'a AtomicBool,
    answer_bytes: usize,
}

impl<'a> Process<'a> {
    pub fn spawn(mut command: Command, cancelled: &'a AtomicBool) -> io::Result<Self> {
        let mut guardian = guard(&mut command);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().inspect_err(|_| dismiss(&mut guardian))?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), stderr) = pipes.expect("all three were asked for");
        let ((input, unsent), (heard, lines)) = (bounded::<String>(1), bounded(16));
        let (said, last_words) = bounded(1);
        let process =
            Self { child, guardian, input, lines, last_words, cancelled, answer_bytes: 0 };
        thread::Builder::new()
            .spawn(move || unsent.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || read_lines(stdout, &heard))?;
        thread::Builder::new().spawn(move || said.send(last_lines(stderr)))?;
        Ok(process)
    }

    /// Sends whole lines.
    pub fn send(&mut self, lines: &str, deadline: Instant) -> Result<(), Fault> {
        log::debug!("{} < {}", self.child.id(), lines.trim_end());
        self.answer_bytes = 0;
        while let Err(error) = self.input.send_timeout(lines.into(), self.patience(deadline)?) {
            self.check_alive(error.is_timeout())?;
        }
        Ok(())
    }

    /// The next line, without the space around it.
    pub fn receive(&mut self, deadline: Instant) -> Result<String, Fault> {
        let bytes = loop {
            match self.lines.recv_timeout(self.patience(deadline)?) {
                Ok(bytes) => break bytes,
                Err(error) => self.check_alive(error.is_timeout())?,
            }
        };
        self.answer_bytes += bytes.len();
        let line = String::from_utf8_lossy(bytes.trim_ascii()).into_owned();
        log::debug!("{} > {line}", self.child.id());
        if self.answer_bytes < FLOOD_MIB << 20 { Ok(line) } else { Err(Fault::Flooded) }
    }

    /// Lets the engine end in its own way.
    pub fn quit(&mut self) {
        if self.send("quit\n", Instant::now() + MOMENT).is_ok() {
            let _ = self.child.wait_timeout(MOMENT);
        }
    }

    fn patience(&self, deadline: Instant) -> Result<Duration, Fault> {
        if self.cancelled.load(Relaxed) {
            return Err(Fault::Cancelled);
        }
        Ok(deadline.checked_duration_since(Instant::now()).ok_or(Fault::Late)?.min(TICK))
    }

    /// A child of the engine may hold a pipe open after the engine has gone.
    fn check_alive(&mut self, is_pipe_open: bool) -> Result<(), Fault> {
        if is_pipe_open && matches!(self.child.try_wait(), Ok(None)) {
            return Ok(());
        }
        let status = self.child.wait_timeout(MOMENT).ok().flatten();
        let how = status.map_or("it closed its pipes".into(), |status| status.to_string());
        self.kill();
        Err(Fault::Ended(match self.last_words.recv_timeout(MOMENT) {
            Ok(words) if !words.is_empty() => format!("{how}, after printing {words}"),
            _ => how,
        }))
    }

    fn kill(&mut self) {
        // This fails only if the process has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
        dismiss(&mut self.guardian);
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A line that never ends is cut where it counts as a flood.
fn read_lines(stdout: ChildStdout, lines: &Sender<Vec<u8>>) -> Option<()> {
    let mut stdout = BufReader::new(stdout);
    loop {
        let (mut line, mut limited) = (Vec::new(), (&mut stdout).take((FLOOD_MIB as u64) << 20));
        limited.read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
        lines.send(line).ok()?;
    }
}

/// Drains stderr, so that the engine never blocks on it, and returns its last lines in quotes.
fn last_lines(mut errors: ChildStderr) -> String {
    let (mut tail, mut buffer) = (Vec::new(), [0; 4096]);
    while let Ok(count @ 1..) = errors.read(&mut buffer) {
        log::debug!("stderr: {}", String::from_utf8_lossy(&buffer[..count]).trim_end());
        tail.drain(..tail.len().saturating_sub(buffer.len()));
        tail.extend(&buffer[..count]);
    }
    let tail = String::from_utf8_lossy(&tail);
    let lines: Vec<_> = tail.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let last = &lines[lines.len().saturating_sub(3)..];
    last.iter().map(|line| quoted(line)).collect::<Vec<_>>().join(" ")
}

/// Puts `command` in the process group of a shell that kills the group when its input closes,
/// which it does however this process ends. That covers `kill -9`, and the children of wrapper
/// scripts. A group of their own also keeps the terminal's Ctrl-C away from the engines.
#[cfg(unix)]
fn guard(command: &mut Command) -> Option<Child> {
    use std::os::unix::process::CommandExt;

    let guardian = Command::new("/bin/sh")
        .args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL -- -$$"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn();
    let guardian = guardian.inspect_err(|error| log::warn!("no guardian: {error}")).ok();
    command.process_group(guardian.as_ref().map_or(0, |shell| shell.id().cast_signed()));
    guardian
}

#[cfg(not(unix))]
fn guard(_: &mut Command) -> Option<Child> {
    None
}

fn dismiss(guardian: &mut Option<Child>) {
    // Waiting closes its input first.
    if let Some(mut shell) = guardian.take() {
        let _ = shell.wait();
    }
}
