//! A child process that cannot outlive its owner.

use std::io;
use std::process::{Child, Command};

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
        use std::io::Write;
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        // The watchdog reads the group's number, then waits for its input to close. The system closes it when we
        // die, so this needs no signal handler and holds even for SIGKILL. Its own group shields it from Ctrl-C.
        const WATCH: &str = r#"trap '' HUP INT TERM; read -r group || exit; read -r _; kill -s KILL -- "-$group""#;
        let mut watchdog = Command::new("/bin/sh")
            .args(["-c", WATCH])
            .env_clear()
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let child = command.process_group(0).spawn().inspect_err(|_| _ = watchdog.wait())?;
        let told = watchdog.stdin.as_mut().map_or(Ok(()), |input| writeln!(input, "{}", child.id()));
        let guarded = Self { child, watchdog: Some(watchdog) };
        told.map(|()| guarded)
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
