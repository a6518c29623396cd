//! A slow, plain service under LRU that shares no code with the real one. It lives through every millisecond, and
//! has real readers who wait and real versions of the values.

use std::collections::HashMap;

use serde_json::{Value as Json, json};

#[derive(Debug, Clone, Copy)]
pub struct Request {
    pub time: u64,
    pub key: u32,
    pub is_write: bool,
}

/// Times are in milliseconds.
#[derive(Debug, Clone)]
pub struct Settings {
    pub capacity: usize,
    pub load: u64,
    pub slots: Option<usize>,
    pub ttl: Option<u64>,
    pub coalesce: bool,
    pub stale: u64,
    pub threshold: f64,
    pub timeout: Option<u64>,
    pub flush_at: Option<u64>,
    pub leases: bool,
}

struct Entry {
    key: u32,
    version: u64,
    end: Option<u64>,
}

#[derive(Default)]
struct Load {
    key: u32,
    deadline: Option<u64>,
    /// Once it has a slot.
    finish: Option<u64>,
    version: u64,
    has_lost_lease: bool,
    /// When each of those arrived who still wait for it.
    readers: Vec<u64>,
}

#[derive(Default)]
pub struct Naive {
    now: u64,
    /// Least recently used first.
    entries: Vec<Entry>,
    /// In the order in which they were asked for.
    loads: Vec<Load>,
    versions: HashMap<u32, u64>,
    counts: HashMap<&'static str, u64>,
    /// One for each read that was answered or timed out.
    waits: Vec<u64>,
}

impl Naive {
    /// Gives the counts, and the waits in order of length.
    pub fn run(settings: &Settings, requests: &[Request]) -> (Json, Vec<u64>) {
        let mut service = Self::default();
        let mut requests = requests.iter().peekable();
        while requests.peek().is_some() || !service.loads.is_empty() {
            service.finish_loads(settings);
            if settings.flush_at == Some(service.now) {
                service.entries.clear();
            }
            while let Some(request) = requests.next_if(|request| request.time == service.now) {
                if request.is_write {
                    service.write(settings, request.key);
                } else {
                    service.read(settings, request.key);
                }
                service.finish_loads(settings);
            }
            service.now += 1;
        }
        service.waits.sort_unstable();
        (json!(service.counts), service.waits)
    }

    fn add(&mut self, metric: &'static str, amount: u64) {
        *self.counts.entry(metric).or_default() += amount;
    }

    fn version(&self, key: u32) -> u64 {
        self.versions.get(&key).copied().unwrap_or(0)
    }

    fn take_entry(&mut self, key: u32) -> Option<Entry> {
        let at = self.entries.iter().position(|entry| entry.key == key)?;
        Some(self.entries.remove(at))
    }

    fn load_under_way(&self, key: u32) -> Option<usize> {
        let is_in_time = |load: &Load| load.deadline.is_none_or(|deadline| self.now < deadline);
        self.loads.iter().position(|load| load.key == key && !load.has_lost_lease && is_in_time(load))
    }

    fn give_slots(&mut self, settings: &Settings) {
        for load in self.loads.iter_mut().take(settings.slots.unwrap_or(usize::MAX)) {
            if load.finish.is_none() {
                load.finish = Some(self.now + settings.load);
                load.version = self.versions.get(&load.key).copied().unwrap_or(0);
            }
        }
    }

    fn finish_loads(&mut self, settings: &Settings) {
        while let Some(at) = self.loads.iter().position(|load| load.finish == Some(self.now)) {
            let Load { key, version, deadline, has_lost_lease, readers, .. } = self.loads.remove(at);
            self.waits.extend(readers.iter().map(|arrival| self.now - arrival));
            if !has_lost_lease && deadline.is_none_or(|deadline| self.now <= deadline) {
                self.take_entry(key);
                self.entries.push(Entry { key, version, end: settings.ttl.map(|ttl| self.now + ttl) });
                if self.entries.len() > settings.capacity {
                    self.entries.remove(0);
                }
            }
            self.give_slots(settings);
        }
        for load in self.loads.iter_mut().filter(|load| load.deadline == Some(self.now)) {
            *self.counts.entry("timeouts").or_default() += load.readers.len() as u64;
            self.waits.extend(load.readers.drain(..).map(|arrival| self.now - arrival));
        }
    }

    fn ask(&mut self, settings: &Settings, key: u32, readers: Vec<u64>) {
        self.add("store_reads", 1);
        let deadline = settings.timeout.map(|timeout| self.now + timeout);
        self.loads.push(Load { key, deadline, readers, ..Load::default() });
        let peak = self.counts.entry("peak_loads").or_default();
        *peak = (self.loads.len() as u64).max(*peak);
        self.give_slots(settings);
    }

    fn read(&mut self, settings: &Settings, key: u32) {
        let now = self.now;
        self.add("reads", 1);
        let served = self.take_entry(key).filter(|entry| entry.end.is_none_or(|end| now < end + settings.stale));
        let Some(entry) = served else {
            self.add("misses", 1);
            match self.load_under_way(key) {
                Some(at) if settings.coalesce => {
                    self.add("coalesced", 1);
                    self.loads[at].readers.push(now);
                }
                _ => self.ask(settings, key, vec![now]),
            }
            return;
        };
        self.add("hits", 1);
        self.waits.push(0);
        self.add("expired_hits", entry.end.is_some_and(|end| now >= end).into());
        self.add("stale_reads", (entry.version < self.version(key)).into());
        let is_near_end = |(end, ttl): (u64, u64)| end as f64 - now as f64 <= ttl as f64 * settings.threshold;
        if entry.end.zip(settings.ttl).is_some_and(is_near_end) && self.load_under_way(key).is_none() {
            self.add("refreshes", 1);
            self.ask(settings, key, Vec::new());
        }
        self.entries.push(entry);
    }

    fn write(&mut self, settings: &Settings, key: u32) {
        self.add("writes", 1);
        *self.versions.entry(key).or_default() += 1;
        self.take_entry(key);
        for load in self.loads.iter_mut().filter(|load| load.key == key) {
            load.has_lost_lease = settings.leases;
        }
    }
}
