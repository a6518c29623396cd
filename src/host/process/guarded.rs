//! A child process that cannot outlive its owner.

use std::io;
use std::process::{Child, Command};
use std::sync::{PoisonError, RwLock};

/// Held, for reading, while a process starts.
static STARTING: RwLock<()> = RwLock::new(());

/// For writing a file that will be run. A process that is starting holds our open files for a moment, and Linux refuses
/// to run a file that anyone has open for writing.
pub fn while_none_starts<T>(write: impl FnOnce() -> T) -> T {
    let _alone = STARTING.write().unwrap_or_else(PoisonError::into_inner);
    write()
}

/// A running program in a process group of its own. The whole group is killed when this is dropped, and when
/// `deney` dies, however it dies. Off Unix, only the program itself is killed, and only on drop.
#[derive(Debug)]
pub struct Guarded {
    pub child: Child,
    watchdog: Option<Child>,
}

impl Guarded {
    #[cfg(unix)]
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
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
        Ok(Self { child, watchdog: Some(watchdog) })
    }

    #[cfg(not(unix))]
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        Ok(Self { child: command.spawn()?, watchdog: None })
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        // Waiting closes the watchdog's input first. These calls fail only for a process that is already gone.
        if let Some(watchdog) = &mut self.watchdog {
            _ = watchdog.wait();
        }
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
