//! The pipes to a child process, with a limit on how long any call may wait.

#[cfg(unix)]
pub use polled::Pipes;
#[cfg(not(unix))]
pub use threaded::Pipes;

/// Waits in the caller's own thread, which saves a thread switch on every line.
#[cfg(unix)]
mod polled {
    use std::io::{self, Read, Write};
    use std::os::fd::AsFd;
    use std::process::{ChildStdin, ChildStdout};
    use std::time::Duration;

    use rustix::event::{PollFd, PollFlags, poll};

    pub struct Pipes {
        input: ChildStdin,
        output: ChildStdout,
    }

    impl Pipes {
        pub fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Self> {
            rustix::io::ioctl_fionbio(&input, true)?;
            Ok(Self { input, output })
        }

        /// Fails with `WouldBlock` if nothing could be written yet.
        pub fn write(&mut self, bytes: &[u8], patience: Duration) -> io::Result<usize> {
            self.input.write(bytes).or_else(|_| {
                wait(&self.input, PollFlags::OUT, patience)?;
                self.input.write(bytes)
            })
        }

        /// Fails with `WouldBlock` if nothing has come yet.
        pub fn read(&mut self, buffer: &mut [u8], patience: Duration) -> io::Result<usize> {
            wait(&self.output, PollFlags::IN, patience)?;
            self.output.read(buffer)
        }
    }

    fn wait(pipe: &impl AsFd, event: PollFlags, patience: Duration) -> io::Result<()> {
        let patience = patience.try_into().map_err(io::Error::other)?;
        match poll(&mut [PollFd::new(pipe, event)], Some(&patience))? {
            0 => Err(io::ErrorKind::WouldBlock.into()),
            _ => Ok(()),
        }
    }
}

/// Where pipes cannot be polled, a thread waits on each.
#[cfg(any(not(unix), test))]
mod threaded {
    use std::collections::VecDeque;
    use std::io::{self, Read, Write};
    use std::process::{ChildStdin, ChildStdout};
    use std::thread;
    use std::time::Duration;

    use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

    pub struct Pipes {
        input: Sender<Vec<u8>>,
        output: Receiver<Vec<u8>>,
        unread: VecDeque<u8>,
    }

    impl Pipes {
        pub fn new(mut stdin: ChildStdin, mut stdout: ChildStdout) -> io::Result<Self> {
            let ((input, to_write), (was_read, output)) = (bounded::<Vec<u8>>(1), bounded(1));
            thread::Builder::new()
                .spawn(move || to_write.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
            thread::Builder::new().spawn(move || {
                let mut buffer = [0; 4096];
                while let Ok(count @ 1..) = stdout.read(&mut buffer)
                    && was_read.send(buffer[..count].to_vec()).is_ok()
                {}
            })?;
            Ok(Self { input, output, unread: VecDeque::new() })
        }

        pub fn write(&mut self, bytes: &[u8], patience: Duration) -> io::Result<usize> {
            match self.input.send_timeout(bytes.to_vec(), patience) {
                Ok(()) => Ok(bytes.len()),
                Err(error) if error.is_timeout() => Err(io::ErrorKind::WouldBlock.into()),
                Err(_) => Err(io::ErrorKind::BrokenPipe.into()),
            }
        }

        pub fn read(&mut self, buffer: &mut [u8], patience: Duration) -> io::Result<usize> {
            if self.unread.is_empty() {
                match self.output.recv_timeout(patience) {
                    Ok(bytes) => self.unread = bytes.into(),
                    Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::WouldBlock.into()),
                    Err(RecvTimeoutError::Disconnected) => return Ok(0),
                }
            }
            self.unread.read(buffer)
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::ErrorKind::WouldBlock;
    use std::process::{Command, Stdio};
    use std::time::Duration;

    macro_rules! check {
        ($test:ident, $pipes:ty) => {
            #[test]
            fn $test() {
                let (brief, long) = (Duration::from_millis(20), Duration::from_secs(30));
                let mut command = Command::new("cat");
                let mut cat = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
                let (input, output) = (cat.stdin.take().unwrap(), cat.stdout.take().unwrap());
                let (mut pipes, mut buffer) = (<$pipes>::new(input, output).unwrap(), [0; 4096]);
                assert_eq!(pipes.read(&mut buffer, brief).unwrap_err().kind(), WouldBlock);
                assert_eq!(pipes.write(b"go", long).unwrap(), 2);
                assert_eq!(pipes.read(&mut buffer, long).unwrap(), 2);
                assert_eq!(&buffer[..2], b"go");
                let when_full = (0..10_000).find_map(|_| pipes.write(&buffer, brief).err());
                assert_eq!(when_full.unwrap().kind(), WouldBlock);
                cat.kill().unwrap();
                cat.wait().unwrap();
                while pipes.read(&mut buffer, long).unwrap() > 0 {}
            }
        };
    }

    check!(polled_pipes_never_wait_for_ever, super::polled::Pipes);
    check!(threaded_pipes_never_wait_for_ever, super::threaded::Pipes);
}
