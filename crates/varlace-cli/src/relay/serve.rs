//! The relay's own process. One thread moves the output, and another listens to `run`.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use nix::sys::signal::SigSet;
use nix::sys::signal::Signal::{
    SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2, SIGXFSZ,
};
use rustix::process::{Pid, Signal, kill_process};

use super::channel::Channel;
use super::messages::{Farewell, Request, Setup};
use super::pump::Pump;
use crate::print;

/// Standard input is the socket to `run`, and standard output is where the masked output goes.
pub(crate) fn serve() -> io::Result<()> {
    // What the process group gets is for the command, whose last words are still to be masked.
    // Without the last one, a file that is too large is a failed write like any other.
    let deaf_to = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2, SIGALRM, SIGXFSZ];
    SigSet::from_iter(deaf_to).thread_block()?;
    let mut channel = Channel::new(UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?));
    let input = File::from(channel.receive_file()?);
    let pump = Arc::new(Mutex::new(Pump::new(input, channel.receive::<Setup>()?)?));
    channel.send(&())?;
    // If the command could not start, `run` says why.
    let Some(child) = channel.receive().ok().and_then(Pid::from_raw) else { return Ok(()) };

    let flowing = thread::Builder::new().spawn({
        let pump = Arc::clone(&pump);
        move || flow(&pump)
    })?;
    if answer(&mut channel, &pump).is_err() {
        // `run` was killed, and whoever did that meant the command.
        let _ = kill_process(child, Signal::KILL);
    }
    let is_open = lock(&pump).is_open();
    if is_open && flowing.join().is_err() {
        return Err(io::Error::other("the output could not be masked"));
    }
    // What a job did after `run` returned can no longer change its status.
    print::errors(&lock(&pump).report().errors());
    Ok(())
}

fn flow(pump: &Mutex<Pump>) {
    loop {
        let Some(watch) = lock(pump).watch() else { return };
        let has_input = watch.wait();
        let mut pump = lock(pump);
        if has_input {
            pump.pass_some();
        } else {
            pump.rest();
        }
    }
}

/// Serves `run` until the command has ended. It fails if `run` is gone before that.
fn answer(channel: &mut Channel, pump: &Mutex<Pump>) -> io::Result<()> {
    while let Request::CatchUp = channel.receive()? {
        lock(pump).catch_up();
        channel.send(&())?;
    }
    let mut pump = lock(pump);
    pump.catch_up();
    pump.flush();
    // The command is gone, so there is nothing to kill if `run` is too.
    let _ = channel.send(&Farewell { report: pump.report(), lives_on: pump.is_open() });
    Ok(())
}

fn lock(pump: &Mutex<Pump>) -> MutexGuard<'_, Pump> {
    pump.lock().unwrap_or_else(PoisonError::into_inner)
}
