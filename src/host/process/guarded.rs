//! A child process that cannot outlive its owner. It is killed, with every process that it started, when its
//! [`Guarded`] is dropped, and when `deney` dies, however it dies.

use std::io;
use std::process::{Command, ExitStatus};
use std::sync::{PoisonError, RwLock};

/// Held, for reading, while a process starts.
static STARTING: RwLock<()> = RwLock::new(());

/// For writing a file that will be run. A process that is starting holds our open files for a moment, and Linux refuses
/// to run a file that anyone has open for writing.
pub fn while_none_starts<T>(write: impl FnOnce() -> T) -> T {
    let _alone = STARTING.write().unwrap_or_else(PoisonError::into_inner);
    write()
}

/// A running program in a process group of its own.
#[cfg(unix)]
#[derive(Debug)]
pub struct Guarded {
    child: std::process::Child,
    watchdog: std::process::Child,
}

#[cfg(unix)]
impl Guarded {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        // The watchdog leads the group, and kills it when its input closes. The system closes that when we die, so
        // this needs no signal handler and holds even for SIGKILL, from before the program starts.
        const WATCH: &str = "trap '' HUP INT TERM; read -r _; kill -s KILL 0";
        let _starting = STARTING.read().unwrap_or_else(PoisonError::into_inner);
        let mut watchdog = Command::new("/bin/sh")
            .args(["-c", WATCH])
            .env_clear()
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let child = command.process_group(watchdog.id() as i32).spawn().inspect_err(|_| _ = watchdog.wait())?;
        Ok(Self { child, watchdog })
    }

    /// How the program itself ended, if it has.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait()
    }
}

#[cfg(unix)]
impl Drop for Guarded {
    fn drop(&mut self) {
        // Waiting closes the watchdog's input first. These calls fail only for a process that is already gone.
        _ = self.watchdog.wait();
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// A running program in a job object of its own, which Windows ends when our handle of it closes.
#[cfg(windows)]
#[derive(Debug)]
pub struct Guarded {
    job: Box<dyn process_wrap::std::ChildWrapper>,
}

#[cfg(windows)]
impl Guarded {
    pub fn spawn(command: Command) -> io::Result<Self> {
        use process_wrap::std::{CommandWrap, JobObject, KillOnDrop};

        Ok(Self { job: CommandWrap::from(command).wrap(KillOnDrop).wrap(JobObject).spawn()? })
    }

    /// How the program itself ended, if it has. The job would wait for what it left running too.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.job.inner_mut().try_wait()
    }
}

#[cfg(windows)]
impl Drop for Guarded {
    fn drop(&mut self) {
        // This waits until all are gone, since Windows can't remove the folder that a process runs in.
        _ = self.job.kill();
    }
}
