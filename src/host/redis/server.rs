//! One life of a private server, from its start to `kill -9`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use redis::{Client, Cmd, Connection, ConnectionAddr, FromRedisValue, InfoDict, Pipeline, RedisResult, cmd};

use crate::diagnostic::Problem;
use crate::host::process::{Guarded, ending};

/// A key and its new value, or with none its removal.
pub(super) type Change<'a> = (&'a [u8], Option<&'a [u8]>);

/// A server listens before it loads its files, so this doesn't depend on their size.
const START_PATIENCE: Duration = Duration::from_secs(10);
/// For a reply, a rewrite or loading.
const PATIENCE: Duration = Duration::from_secs(120);

/// Commands or keys in one round trip.
const BATCH: usize = 1000;
const OUTPUT_FILE: &str = "server.log";

const OPTIONS: [(&str, &str); 7] = [
    ("--port", "0"),
    ("--unixsocketperm", "700"),
    // Nothing is saved or rewritten but on command.
    ("--save", ""),
    ("--auto-aof-rewrite-percentage", "0"),
    // Killing a process takes nothing from the system's cache, so syncs would only cost time.
    ("--appendfsync", "no"),
    ("--aof-load-truncated", "yes"),
    // The server notices the end of a rewrite only at this rate.
    ("--hz", "500"),
];

pub(super) struct Server {
    process: Guarded,
    connection: Connection,
    folder: PathBuf,
    has_log: bool,
}

impl Server {
    /// Starts a server on the files in `folder`, and waits until it has loaded them.
    pub fn start(program: &Path, folder: &Path, has_log: bool) -> Result<Self, Problem> {
        // Each life has its own socket, so that a dying server is never taken for its successor.
        static LIVES: AtomicU32 = AtomicU32::new(0);
        let socket = format!("{}.sock", LIVES.fetch_add(1, Ordering::Relaxed));
        let not_started = |why: String| {
            fault(folder, &format!("{} did not start: {why}", program.display()))
                .hint("check that it is a working `redis-server` or `valkey-server`, or name one with `--server PATH`")
        };
        let mut process = spawn(program, folder, &socket, has_log).map_err(|error| not_started(error.to_string()))?;
        let connection = connect(&mut process, &folder.join(socket)).map_err(not_started)?;
        let mut server = Self { process, connection, folder: folder.to_owned(), has_log };
        server.wait_for_zero(&["loading"])?;
        Ok(server)
    }

    /// Such as `Redis 7.0.15`.
    pub fn name(&mut self) -> Result<String, Problem> {
        let info: InfoDict = self.ask(cmd("INFO").arg("server"))?;
        // Valkey reports a `redis_version` as well.
        Ok(match info.get::<String>("valkey_version") {
            Some(version) => format!("Valkey {version}"),
            None => format!("Redis {}", info.get::<String>("redis_version").unwrap_or_default()),
        })
    }

    /// Returns once every write is acknowledged.
    pub fn change<'a>(&mut self, changes: impl Iterator<Item = Change<'a>>) -> Result<(), Problem> {
        let mut commands = changes.map(change_command).peekable();
        while commands.peek().is_some() {
            let mut batch = redis::pipe();
            for command in commands.by_ref().take(BATCH) {
                batch.add_command(command);
            }
            self.ask_all::<()>(&batch)?;
        }
        Ok(())
    }

    pub fn save(&mut self) -> Result<(), Problem> {
        self.ask(&cmd("SAVE"))
    }

    pub fn rewrite_log(&mut self) -> Result<(), Problem> {
        self.ask::<()>(&cmd("BGREWRITEAOF"))?;
        let info = self.wait_for_zero(&["aof_rewrite_scheduled", "aof_rewrite_in_progress"])?;
        match info.get::<String>("aof_last_bgrewrite_status").as_deref() {
            Some("ok") => Ok(()),
            _ => Err(fault(&self.folder, "the server failed to rewrite its log")),
        }
    }

    /// The length of the log with every write so far in it.
    pub fn log_bytes(&mut self) -> Result<u64, Problem> {
        self.wait_for_zero(&["aof_buffer_length"])?;
        log_file(&self.folder).and_then(|file| Ok(file.metadata()?.len())).map_err(|error| no_log(&self.folder, &error))
    }

    pub fn kill(mut self) -> Result<(), Problem> {
        if self.has_log {
            self.wait_for_zero(&["aof_buffer_length"])?;
        }
        drop(self.process);
        Ok(())
    }

    /// Kills the server, and cuts its log to this length.
    pub fn lose_power(self, log_bytes: u64) -> Result<(), Problem> {
        let folder = self.folder.clone();
        self.kill()?;
        log_file(&folder).and_then(|file| file.set_len(log_bytes)).map_err(|error| no_log(&folder, &error))
    }

    pub fn entry_count(&mut self) -> Result<u64, Problem> {
        self.ask(&cmd("DBSIZE"))
    }

    /// How many keys the server does not have as these changes left them.
    pub fn count_wrong(&mut self, changes: &[Change<'_>]) -> Result<u64, Problem> {
        let mut wrong = changes.len();
        for batch in changes.chunks(BATCH) {
            let mut command = cmd("MGET");
            for (key, _) in batch {
                command.arg(key);
            }
            let held: Vec<Option<Vec<u8>>> = self.ask(&command)?;
            wrong -= batch.iter().zip(held).filter(|((_, value), held)| held.as_deref() == *value).count();
        }
        Ok(wrong as u64)
    }

    /// Sends the commands at once, and gives their replies.
    pub fn ask_all<T: FromRedisValue>(&mut self, commands: &Pipeline) -> Result<T, Problem> {
        let replies = commands.query(&mut self.connection);
        self.answered(replies)
    }

    pub fn ask<T: FromRedisValue>(&mut self, command: &Cmd) -> Result<T, Problem> {
        let reply = command.query(&mut self.connection);
        self.answered(reply)
    }

    fn answered<T>(&self, reply: RedisResult<T>) -> Result<T, Problem> {
        reply.map_err(|error| match error.is_timeout() {
            true => fault(&self.folder, &format!("the server gave no answer in {} s", PATIENCE.as_secs())),
            false => fault(&self.folder, &format!("the server failed: {error}")),
        })
    }

    /// Waits until these fields of `INFO persistence` are all 0.
    fn wait_for_zero(&mut self, fields: &[&str]) -> Result<InfoDict, Problem> {
        let start = Instant::now();
        loop {
            let info: InfoDict = self.ask(cmd("INFO").arg("persistence"))?;
            let Some(field) = fields.iter().find(|field| info.get::<u64>(field) != Some(0)) else { return Ok(info) };
            if !pause(start, PATIENCE) {
                let what = format!("the server did not report `{field}:0` in {} s", PATIENCE.as_secs());
                return Err(fault(&self.folder, &what));
            }
        }
    }
}

fn change_command((key, value): Change<'_>) -> Cmd {
    match value {
        Some(value) => Cmd::set(key, value),
        None => Cmd::del(key),
    }
}

fn spawn(program: &Path, folder: &Path, socket: &str, has_log: bool) -> io::Result<Guarded> {
    let output = File::create(folder.join(OUTPUT_FILE))?;
    let own = [("--unixsocket", socket), ("--appendonly", if has_log { "yes" } else { "no" })];
    let mut command = Command::new(program);
    command
        .args(OPTIONS.into_iter().chain(own).flat_map(|(option, value)| [option, value]))
        // Newer servers refuse to start under a locale that isn't installed.
        .env("LC_ALL", "C")
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output);
    Guarded::spawn(command)
}

fn connect(process: &mut Guarded, socket: &Path) -> Result<Connection, String> {
    let attempt = || -> RedisResult<Connection> {
        let client = Client::open(ConnectionAddr::Unix(socket.to_owned()))?;
        let connection = client.get_connection_with_timeout(START_PATIENCE)?;
        connection.set_read_timeout(Some(PATIENCE))?;
        connection.set_write_timeout(Some(PATIENCE))?;
        Ok(connection)
    };
    let start = Instant::now();
    loop {
        let error = match attempt() {
            Ok(connection) => return Ok(connection),
            Err(error) => error,
        };
        if let Ok(Some(status)) = process.try_wait() {
            return Err(format!("it ended ({status})"));
        } else if !pause(start, START_PATIENCE) {
            return Err(format!("its socket did not answer in {} s ({error})", START_PATIENCE.as_secs()));
        }
    }
}

/// Sleeps a little, and longer as a wait drags on. Gives whether there is time for another try.
fn pause(start: Instant, patience: Duration) -> bool {
    std::thread::sleep((start.elapsed() / 10).clamp(Duration::from_micros(500), Duration::from_millis(50)));
    start.elapsed() < patience
}

/// The file that writes are appended to: the last in the manifest or, before Redis 7, the only one.
fn log_file(folder: &Path) -> io::Result<File> {
    let parts = folder.join("appendonlydir");
    let path = if parts.is_dir() {
        let manifest = std::fs::read_to_string(parts.join("appendonly.aof.manifest"))?;
        let name = manifest.lines().rev().find_map(|line| line.strip_prefix("file ")?.split(' ').next());
        parts.join(name.ok_or(io::ErrorKind::NotFound)?)
    } else {
        folder.join("appendonly.aof")
    };
    File::options().write(true).open(path)
}

fn no_log(folder: &Path, error: &io::Error) -> Problem {
    fault(folder, &format!("cannot cut the server's append-only file: {error}"))
}

/// A problem, with the end of what the server printed.
fn fault(folder: &Path, what: &str) -> Problem {
    let output = std::fs::read(folder.join(OUTPUT_FILE)).unwrap_or_default();
    Problem::new(what.to_owned() + &ending("log", &output))
}
