//! Tells at once that nothing has been written in some folders, which spares looking at each of their files.

#[cfg(target_os = "linux")]
pub use linux::Alarm;

#[cfg(target_os = "linux")]
mod linux {
    use std::os::fd::OwnedFd;
    use std::path::PathBuf;

    use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

    /// Linux queues an event before the call that caused it returns, so none is still to come once a program has ended.
    pub struct Alarm(OwnedFd);

    impl Alarm {
        /// None if the system has no room for another.
        pub fn new() -> Option<Self> {
            inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok().map(Self)
        }

        /// Watches these folders too, and forgets what has happened so far. None if they are too many.
        pub fn set(self, folders: impl Iterator<Item = PathBuf>) -> Option<Self> {
            // A write through a memory map shows only when the file is closed.
            let writes = WatchFlags::MODIFY | WatchFlags::CLOSE_WRITE | WatchFlags::ATTRIB;
            let names = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE | WatchFlags::MOVE_SELF;
            for folder in folders {
                inotify::add_watch(&self.0, &folder, writes | names).ok()?;
            }
            while rustix::io::read(&self.0, &mut [0; 4096]).is_ok() {}
            Some(self)
        }

        pub fn is_quiet(&self) -> bool {
            rustix::io::ioctl_fionread(&self.0) == Ok(0)
        }
    }
}

/// Other systems report changes some time later, so there each file is looked at.
#[cfg(not(target_os = "linux"))]
pub enum Alarm {}

#[cfg(not(target_os = "linux"))]
impl Alarm {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn set(self, _: impl Iterator<Item = std::path::PathBuf>) -> Option<Self> {
        match self {}
    }

    pub fn is_quiet(&self) -> bool {
        match *self {}
    }
}
