//! Ctrl-C. A process has one handler for good, but may run one command after another.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

/// What a shell reports for a program that Ctrl-C ended.
pub const EXIT_STATUS: u8 = 130;

/// Whether the present command has been asked to stop.
pub static STOP: AtomicBool = AtomicBool::new(false);

/// Returns whether the program may go on.
type Response = Box<dyn FnMut() -> bool + Send>;

static RESPONSE: Mutex<Option<Response>> = Mutex::new(None);

/// Until [`release`], Ctrl-C calls `response`, and ends the program if that returns false.
pub fn catch(response: impl FnMut() -> bool + Send + 'static) -> io::Result<()> {
    static INSTALLED: OnceLock<Result<(), ctrlc::Error>> = OnceLock::new();
    let respond = || {
        let mut response = RESPONSE.lock().unwrap_or_else(PoisonError::into_inner);
        if !response.as_mut().is_some_and(|respond| respond()) {
            std::process::exit(EXIT_STATUS.into());
        }
    };
    *RESPONSE.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(response));
    let installed = INSTALLED.get_or_init(|| ctrlc::set_handler(respond)).as_ref().copied();
    installed.map_err(|why| io::Error::other(format!("cannot catch Ctrl-C: {why}")))
}

/// The first Ctrl-C sets [`STOP`], and a second ends the program. It is for work that a kill cannot damage.
pub fn stop_then_exit() -> io::Result<()> {
    catch(|| !STOP.swap(true, Relaxed))
}

/// At the end of a command.
pub fn release() {
    *RESPONSE.lock().unwrap_or_else(PoisonError::into_inner) = None;
    STOP.store(false, Relaxed);
}
