//! Runs a program with its output masked. Its input, its signals and its exit status pass through.

mod terminal;

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitCode, ExitStatus, Stdio};
use std::sync::mpsc::{self, TryRecvError};
use std::thread;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::consts::{
    SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH,
};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;
use signal_hook::low_level::{emulate_default_handler, raise, siginfo::Cause};
use varlace::redact::Redactor;

use self::terminal::Terminal;

/// Masks `input` to `output`, each piece as soon as it comes.
pub(crate) fn mask(redactor: &Redactor, mut input: impl Read, output: impl AsFd) -> io::Result<()> {
    // Standard output's own buffer would hold a prompt back until a newline.
    let mut output = redactor.writer(File::from(output.as_fd().try_clone_to_owned()?));
    let mut buffer = vec![0; 64 << 10];
    loop {
        match input.read(&mut buffer) {
            Ok(length @ 1..) => output.write_all(buffer.get(..length).unwrap_or_default())?,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            // That is how a pseudo-terminal ends.
            Err(error) if error.raw_os_error() != Some(rustix::io::Errno::IO.raw_os_error()) => {
                return Err(error);
            }
            _ => return output.finish().map(drop),
        }
    }
}

pub(crate) fn run(mut command: Command, redactor: &Redactor) -> io::Result<ExitCode> {
    let passed_on = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH];
    let mut signals = SignalsInfo::<WithOrigin>::new(passed_on.into_iter().chain([SIGCHLD]))?;
    let (mut child, terminal) = match Terminal::is_wanted() {
        true => Terminal::spawn(command).map(|(child, terminal)| (child, Some(terminal)))?,
        false => (command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?, None),
    };

    // Each pump holds a sender until its stream ends.
    let (pumping, pumps) = mpsc::channel::<()>();
    let pump = |input: Box<dyn Read + Send>, output: Box<dyn AsFd + Send>| {
        let (redactor, pumping) = (redactor.clone(), pumping.clone());
        thread::spawn(move || {
            // If our own output is closed, dropping `input` tells the child so.
            let _ = mask(&redactor, input, output);
            drop(pumping);
            let _ = raise(SIGCHLD);
        });
    };
    child.stdout.take().into_iter().for_each(|it| pump(Box::new(it), Box::new(io::stdout())));
    child.stderr.take().into_iter().for_each(|it| pump(Box::new(it), Box::new(io::stderr())));
    terminal
        .iter()
        .try_for_each(|it| it.output().map(|it| pump(Box::new(it), Box::new(io::stdout()))))?;
    drop(pumping);

    for origin in signals.forever() {
        match (origin.signal, child.try_wait()?, &terminal) {
            (SIGCHLD, Some(_), _) if pumps.try_recv() == Err(TryRecvError::Disconnected) => break,
            (SIGCHLD, ..) => {}
            (SIGWINCH, _, Some(terminal)) => terminal.resize(),
            (SIGWINCH, Some(_), _) => {}
            // The child is gone, and only what it left running keeps its output open.
            (_, Some(_), _) => break,
            // Our terminal has sent it to the child as well.
            (SIGINT | SIGQUIT, None, None) if origin.cause == Cause::Kernel => {}
            (signal, None, _) => {
                pass_on(signal, &child, origin.cause == Cause::Kernel && terminal.is_some())
            }
        }
    }
    drop(terminal);
    child.wait().and_then(exit_like)
}

fn pass_on(signal: i32, child: &Child, to_its_group: bool) {
    let Some(signal) = Signal::from_named_raw(signal) else { return };
    // It may have ended this moment.
    let _ = if to_its_group {
        kill_process_group(Pid::from_child(child), signal)
    } else {
        kill_process(Pid::from_child(child), signal)
    };
}

fn exit_like(status: ExitStatus) -> io::Result<ExitCode> {
    // A shell stops its script only if the program itself dies of the interrupt. Other signals could dump our memory.
    if let Some(signal @ (SIGINT | SIGTERM | SIGHUP)) = status.signal() {
        emulate_default_handler(signal)?;
    }
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    Ok(code.and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}
