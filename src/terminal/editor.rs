//! The line editor, on a thread of its own so that a search can print while a line is typed.

use std::io::{self, Write};
use std::panic::resume_unwind;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, ExternalPrinter};

use super::action::{is_handshake, is_quit};
use super::completion::{Assistant, Vocabulary};
use crate::support::interrupt;

/// The conversation and the editor take turns on the screen, but neither waits longer for the other.
const PATIENCE: Duration = Duration::from_millis(250);

type LineEditor = rustyline::Editor<Assistant, DefaultHistory>;

/// The input from a handshake on, if that is what ended the editing.
pub type Handover = io::Result<Option<String>>;

pub enum Typed {
    /// Several lines, if they were pasted.
    Text(String),
    Interrupt,
    /// The last message, which [`Editor::close`] has to follow.
    End,
}

pub struct Editor {
    pub typed: Receiver<Typed>,
    vocabulary: Arc<Mutex<Vocabulary>>,
    /// `None` on a terminal too simple for editing.
    printer: Option<Box<dyn ExternalPrinter>>,
    may_prompt: Sender<()>,
    has_prompted: Receiver<()>,
    /// Until its first prompt.
    unstarted: Option<Typist>,
    /// With the sender whose drop tells the thread that the printer is gone.
    thread: Option<(JoinHandle<Handover>, Sender<()>)>,
}

struct Typist {
    editor: LineEditor,
    typed: Sender<Typed>,
    may_prompt: Receiver<()>,
    vocabulary: Arc<Mutex<Vocabulary>>,
}

impl Editor {
    pub fn new() -> io::Result<Self> {
        let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true);
        let config = config.completion_show_all_if_ambiguous(true).build();
        let mut editor = LineEditor::with_config(config).map_err(io::Error::other)?;
        let (vocabulary, (prompts, has_prompted)) = (Arc::default(), bounded(1));
        editor.set_helper(Some(Assistant { vocabulary: Arc::clone(&vocabulary), prompts }));
        let printer = editor.create_external_printer().ok().map(|it| Box::new(it) as _);
        let ((sender, typed), (may_prompt, permissions)) = (unbounded(), bounded(1));
        // Between prompts Ctrl-C is a signal, and once the editor is gone it ends the program.
        let interrupts = sender.clone();
        interrupt::catch(move || interrupts.send(Typed::Interrupt).is_ok())?;
        let shared = Arc::clone(&vocabulary);
        let typist = Typist { editor, typed: sender, may_prompt: permissions, vocabulary: shared };
        let unstarted = Some(typist);
        Ok(Self { typed, vocabulary, printer, may_prompt, has_prompted, unstarted, thread: None })
    }

    /// Shows the next prompt, after a line has been typed and answered.
    pub fn prompt(&mut self) {
        let _ = self.has_prompted.try_recv();
        match self.unstarted.take() {
            Some(typist) => {
                let (printer_lives, printer_gone) = bounded(0);
                self.thread =
                    Some((thread::spawn(move || typist.run(&printer_gone)), printer_lives));
            }
            None => drop(self.may_prompt.try_send(())),
        }
        // What is printed while the editor takes the screen would land in the prompt.
        if self.printer.is_some() {
            let _ = self.has_prompted.recv_timeout(PATIENCE);
        }
    }

    pub fn teach(&self, vocabulary: Vocabulary) {
        *self.vocabulary.lock().unwrap_or_else(PoisonError::into_inner) = vocabulary;
    }

    /// Prints whole lines above the one being typed. A terminal that is gone ends the input too.
    pub fn print(&mut self, text: &str) {
        let text = format!("{text}\n");
        match &mut self.printer {
            Some(printer) => drop(printer.print(text)),
            None => drop(io::stdout().write_all(text.as_bytes())),
        }
    }

    /// Waits until the terminal is as it was found.
    pub fn close(&mut self) -> Handover {
        self.printer = None;
        let Some((thread, printer_lives)) = self.thread.take() else { return Ok(None) };
        drop(printer_lives);
        thread.join().unwrap_or_else(|panic| resume_unwind(panic))
    }
}

impl Typist {
    fn run(mut self, printer_gone: &Receiver<()>) -> Handover {
        let ending = self.read_lines();
        let _ = self.typed.send(Typed::End);
        let Some(text) = ending? else { return Ok(None) };
        // While it has a printer, the editor waits for keys even on input that does not block.
        let is_alone =
            printer_gone.recv_timeout(8 * PATIENCE).is_err_and(|it| it.is_disconnected());
        Ok(Some(if is_alone { text + &self.typed_ahead() } else { text }))
    }

    fn read_lines(&mut self) -> Handover {
        let mut is_first = true;
        loop {
            let game = self.vocabulary.lock().unwrap_or_else(PoisonError::into_inner).game;
            let read = self.editor.readline(&format!("{game}> "));
            let _ = self.may_prompt.try_recv();
            let text = match read {
                Ok(text) => text,
                Err(ReadlineError::Interrupted) => {
                    self.hand_over(Typed::Interrupt);
                    continue;
                }
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    // Bytes that are no UTF-8, which is best told as an unknown word.
                    char::REPLACEMENT_CHARACTER.into()
                }
                Err(ReadlineError::Eof) => return Ok(None),
                Err(error) => return Err(io::Error::other(error)),
            };
            // A last line has to be known here: another prompt would leave the terminal raw.
            let lines: Vec<_> = text.lines().collect();
            let last = lines.iter().position(|line| is_quit(line) || is_handshake(line, is_first));
            is_first &= text.trim().is_empty();
            let Some(last) = last else {
                self.hand_over(Typed::Text(text));
                continue;
            };
            let _ = self.typed.send(Typed::Text(lines[..last].join("\n")));
            return Ok((!is_quit(lines[last])).then(|| lines[last..].join("\n") + "\n"));
        }
    }

    fn hand_over(&self, typed: Typed) {
        let _ = self.typed.send(typed);
        let _ = self.may_prompt.recv_timeout(PATIENCE);
    }

    /// The whole lines that the editor has already taken from the terminal. It gives them up only
    /// by reading on, so for a moment reading is made to fail where it would wait.
    #[cfg(unix)]
    fn typed_ahead(&mut self) -> String {
        let mut text = String::new();
        if rustix::io::ioctl_fionbio(io::stdin(), true).is_ok() {
            while let Ok(line) = self.editor.readline("") {
                text += &(line + "\n");
            }
            let _ = rustix::io::ioctl_fionbio(io::stdin(), false);
        }
        text
    }

    #[cfg(not(unix))]
    fn typed_ahead(&mut self) -> String {
        String::new()
    }
}
