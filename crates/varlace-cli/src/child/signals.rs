//! Makes us and the command look like one process: it gets our signals, and we stop and die as it does.

use std::fs::File;
use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use nix::sys::signal::{SigSet, Signal::SIGTSTP as SUSPEND};
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, getpgrp, kill_process, setrlimit, waitid,
};
use rustix::termios::tcgetpgrp;
use signal_hook::consts::{
    SIGALRM, SIGCHLD, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP, SIGUSR1,
    SIGUSR2, SIGWINCH,
};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;
use signal_hook::low_level::siginfo::{Cause, Origin};
use signal_hook::low_level::{emulate_default_handler, raise};

const PASSED_ON: [i32; 9] =
    [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH, SIGCONT];
/// How long the last output may take to pass, once a signal has asked us to end.
const GRACE: Duration = Duration::from_secs(1);

/// Our signals, before there is a command to pass them on to.
pub(super) struct Signals(SignalsInfo<WithOrigin>);

/// Our signals, on their way to the command.
pub(super) struct PassingOn {
    has_ended: Arc<AtomicBool>,
}

impl Signals {
    pub(super) fn new() -> io::Result<Self> {
        // If our parent ignores this signal, so do we, and the system would discard the exit status.
        SignalsInfo::new([SIGCHLD]).map(Self)
    }

    pub(super) fn pass_on_to(self, child: Pid) -> io::Result<PassingOn> {
        let Self(mut caught) = self;
        for signal in PASSED_ON {
            caught.add_signal(signal)?;
        }
        // Blocked and not caught, since a caught signal could no longer suspend us.
        SigSet::from(SUSPEND).thread_block()?;
        thread::Builder::new().spawn(move || {
            while SigSet::from(SUSPEND).wait().is_ok() {
                // In the foreground it is Ctrl-Z, which has reached the command too.
                if !is_in_foreground() {
                    send(child, SIGTSTP);
                }
            }
        })?;
        let passing_on = PassingOn { has_ended: Arc::default() };
        let has_ended = Arc::clone(&passing_on.has_ended);
        thread::Builder::new().spawn(move || {
            for origin in caught.forever() {
                if has_ended.load(Ordering::SeqCst) {
                    obey(origin.signal);
                } else if is_for_us_alone(&origin) {
                    send(child, origin.signal);
                }
            }
        })?;
        Ok(passing_on)
    }
}

impl PassingOn {
    pub(super) fn stop(self) {
        self.has_ended.store(true, Ordering::SeqCst);
    }
}

fn is_for_us_alone(origin: &Origin) -> bool {
    match origin.signal {
        SIGCHLD => false,
        // A terminal sends these to the whole process group.
        SIGINT | SIGQUIT | SIGWINCH => origin.cause != Cause::Kernel,
        _ => true,
    }
}

fn send(child: Pid, signal: i32) {
    if let Some(signal) = Signal::from_named_raw(signal) {
        // It may have ended this moment.
        let _ = kill_process(child, signal);
    }
}

/// Ends us while we wait for a slow reader. The signal may also be one that the command has just handled.
fn obey(signal: i32) {
    if matches!(signal, SIGINT | SIGQUIT | SIGTERM) {
        thread::sleep(GRACE);
        die_of(signal);
    }
}

fn is_in_foreground() -> bool {
    File::open("/dev/tty").is_ok_and(|terminal| tcgetpgrp(terminal) == Ok(getpgrp()))
}

/// Whether a command that stopped with `signal` is giving the terminal back to the shell. A debugger
/// stops it too, and then goes on with it alone.
pub(super) fn is_suspension(signal: i32) -> bool {
    signal == SIGTSTP || signal == SIGSTOP && is_in_foreground()
}

/// Stops us until `fg` or `bg`, unless that has come already.
pub(super) fn suspend_with(child: Pid) -> io::Result<()> {
    // While it is blocked, any SIGCONT takes it back. So none can come between the look and the stop.
    raise(SIGTSTP)?;
    let has_moved_on = WaitIdOptions::CONTINUED | WaitIdOptions::EXITED;
    let only_look = WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    if waitid(WaitId::Pid(child), has_moved_on | only_look)?.is_some() {
        raise(SIGCONT)?;
    }
    SigSet::from(SUSPEND).thread_unblock()?;
    Ok(SigSet::from(SUSPEND).thread_block()?)
}

/// Dies of `signal`: a shell stops its script only for a command that died of the interrupt.
/// Gives the status that a shell would show, should we outlive it.
pub(super) fn die_of(signal: i32) -> ExitCode {
    // The first process of a container cannot be killed from within.
    if !rustix::process::getpid().is_init() && forbid_core_dump().is_ok() {
        let _ = emulate_default_handler(signal);
    }
    u8::try_from(128 + signal).map_or(ExitCode::FAILURE, ExitCode::from)
}

/// Our memory has held the secrets of other services too.
fn forbid_core_dump() -> rustix::io::Result<()> {
    // A collector of dumps, such as systemd's, is not bound by the limit.
    #[cfg(target_os = "linux")]
    rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable)?;
    setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })
}
