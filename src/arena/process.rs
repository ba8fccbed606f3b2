//! An engine's process: lines in and out by a deadline, and an end that is certain.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Read};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::pipe::Pipes;
use crate::text::quoted;

/// What an engine may print in answer to one command.
pub const FLOOD_MIB: usize = 16;
/// How soon a wait notices that the match is over.
const TICK: Duration = Duration::from_millis(50);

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

pub struct Process<'a> {
    child: Child,
    guardian: Option<Child>,
    pipes: Pipes,
    last_words: Option<JoinHandle<String>>,
    cancelled: &'a AtomicBool,
    /// `buffer[start..end]` has been read, but not yet given out.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    answer_bytes: usize,
}

impl<'a> Process<'a> {
    pub fn spawn(mut command: Command, cancelled: &'a AtomicBool) -> io::Result<Self> {
        let mut guardian = guard(&mut command);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().inspect_err(|_| dismiss(&mut guardian))?;
        let piped = "all three were asked for";
        let (input, output) = (child.stdin.take().expect(piped), child.stdout.take().expect(piped));
        let errors = child.stderr.take().expect(piped);
        Ok(Self {
            child,
            guardian,
            pipes: Pipes::new(input, output)?,
            last_words: Some(thread::Builder::new().spawn(|| last_words(errors))?),
            cancelled,
            buffer: vec![0; 16 << 10],
            start: 0,
            end: 0,
            answer_bytes: 0,
        })
    }

    /// Sends whole lines.
    pub fn send(&mut self, lines: &str, deadline: Instant) -> Result<(), Fault> {
        log::debug!("{} < {}", self.child.id(), lines.trim_end());
        self.answer_bytes = 0;
        let mut rest = lines.as_bytes();
        while !rest.is_empty() {
            let written = self.pipes.write(rest, self.patience(deadline)?);
            rest = &rest[self.transferred(written)?..];
        }
        Ok(())
    }

    /// The next line, without the space around it.
    pub fn receive(&mut self, deadline: Instant) -> Result<Cow<'_, str>, Fault> {
        let mut searched = 0;
        let length = loop {
            let unsearched = &self.buffer[self.start + searched..self.end];
            if let Some(index) = unsearched.iter().position(|&byte| byte == b'\n') {
                break searched + index + 1;
            }
            searched = self.end - self.start;
            self.fill(deadline)?;
        };
        self.start += length;
        let line = self.buffer[self.start - length..self.start].trim_ascii();
        let line = str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Cow::from);
        log::debug!("{} > {line}", self.child.id());
        Ok(line)
    }

    /// Lets the engine end in its own way.
    pub fn quit(&mut self) {
        if self.send("quit\n", Instant::now() + Duration::from_secs(1)).is_ok() {
            self.await_exit();
        }
    }

    fn fill(&mut self, deadline: Instant) -> Result<(), Fault> {
        if self.answer_bytes >= FLOOD_MIB << 20 {
            return Err(Fault::Flooded);
        }
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.end == self.buffer.len() {
            self.buffer.resize(2 * self.end, 0);
        }
        let patience = self.patience(deadline)?;
        let read = self.pipes.read(&mut self.buffer[self.end..], patience);
        let count = self.transferred(read)?;
        self.end += count;
        self.answer_bytes += count;
        Ok(())
    }

    fn patience(&self, deadline: Instant) -> Result<Duration, Fault> {
        if self.cancelled.load(Relaxed) {
            return Err(Fault::Cancelled);
        }
        Ok(deadline.checked_duration_since(Instant::now()).ok_or(Fault::Late)?.min(TICK))
    }

    fn transferred(&mut self, result: io::Result<usize>) -> Result<usize, Fault> {
        match result.map_err(|error| error.kind()) {
            Ok(count @ 1..) => Ok(count),
            // A child of the engine may hold the pipes open after the engine has gone.
            Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) if !self.has_exited() => Ok(0),
            _ => Err(Fault::Ended(self.post_mortem())),
        }
    }

    fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Gives the process a moment to end by itself.
    fn await_exit(&mut self) {
        wait_briefly(|| self.has_exited());
    }

    fn post_mortem(&mut self) -> String {
        self.await_exit();
        let status = self.child.try_wait().ok().flatten();
        let how = status.map_or("it closed its pipes".into(), |status| status.to_string());
        self.kill();
        let reader = self.last_words.take().filter(|reader| wait_briefly(|| reader.is_finished()));
        match reader.and_then(|reader| reader.join().ok()).filter(|words| !words.is_empty()) {
            Some(words) => format!("{how}, after printing {words}"),
            None => how,
        }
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

fn wait_briefly(mut is_done: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_millis(500);
    while !is_done() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(1));
    }
    is_done()
}

/// Drains stderr, so that the engine never blocks on it, and returns its last lines in quotes.
fn last_words(mut errors: ChildStderr) -> String {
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

/// Each engine takes four file descriptors, so a large machine needs more than the usual 1,024.
pub fn allow_many() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        /// As many as macOS grants.
        const WANTED: u64 = 10_240;
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let current = current.map(|now| now.max(WANTED).min(maximum.unwrap_or(u64::MAX)));
        if let Err(error) = setrlimit(Resource::Nofile, Rlimit { current, maximum }) {
            log::warn!("cannot raise the limit on open files: {error}");
        }
    }
}
