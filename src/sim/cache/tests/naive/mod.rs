//! A slow, plain cache that shares only the sketch with the real one. It holds real versions of the values, so a
//! stale read or a lost write is seen and not inferred.

mod policies;

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value as Json, json};

use crate::sim::cache::eviction::Sketch;
use crate::sim::rng::{Generator, Rng, Stream};

#[derive(Debug, Clone, Copy)]
pub struct Request {
    pub key: u32,
    pub is_write: bool,
    pub is_delete: bool,
    pub size: u64,
}

#[derive(Debug, Clone)]
pub struct Settings {
    pub eviction: &'static str,
    pub capacity: u64,
    pub in_bytes: bool,
    pub overhead: u64,
    pub ttl: Option<u64>,
    pub threshold: f64,
    pub min_reads: u64,
    pub write_policy: &'static str,
    pub lost: f64,
    pub warm_up: u64,
    pub flush_at: Option<u64>,
}

#[derive(Debug, PartialEq)]
pub struct Step {
    pub outcome: String,
    pub evicted: BTreeSet<u32>,
    pub contents: BTreeSet<u32>,
}

#[derive(Default)]
struct Entry {
    key: u32,
    size: u64,
    version: usize,
    end: u64,
    stored_at: usize,
    used_at: usize,
    uses: u64,
    /// Uses that the policy has not yet spent.
    credit: u64,
    /// In the main queue of S3-FIFO or 2Q, in ARC's T2, LIR, or protected.
    proven: bool,
    in_window: bool,
    /// The turn at which it last joined a queue of LIRS or W-TinyLFU.
    queued_at: u64,
    dirty: bool,
    unread: bool,
}

pub struct Naive<'a> {
    settings: &'a Settings,
    requests: &'a [Request],
    chance_victims: &'a [Vec<u32>],
    /// For each request, whether it is a write whose invalidation would be lost.
    lost: Vec<bool>,
    now: usize,
    clock: u64,
    /// Oldest first.
    entries: Vec<Entry>,
    /// Key, weight, and whether the entry was proven.
    ghosts: Vec<(u32, u64, bool)>,
    hand: Option<u32>,
    target: f64,
    has_evicted: bool,
    /// The keys of LIRS, least recent first.
    stack: Vec<u32>,
    sketch: Sketch,
    turns: u64,
    store: HashMap<u32, usize>,
    /// Each key's writes: the version, and the tick.
    history: HashMap<u32, Vec<(usize, u64)>>,
    counts: HashMap<&'static str, u64>,
    /// By the current request.
    evicted: BTreeSet<u32>,
}

impl<'a> Naive<'a> {
    /// Where chance decides, it evicts the keys that `chance_victims` lists for each request.
    pub fn run(settings: &'a Settings, requests: &'a [Request], chance_victims: &'a [Vec<u32>]) -> (Json, Vec<Step>) {
        let mut losses = Rng::new(Generator::Default, 0, Stream::LostInvalidations);
        let is_lost = |request: &Request| request.is_write && !request.is_delete && losses.draw() < settings.lost;
        let mut cache = Self {
            settings,
            requests,
            chance_victims,
            lost: requests.iter().map(is_lost).collect(),
            now: 0,
            clock: 0,
            entries: Vec::new(),
            ghosts: Vec::new(),
            hand: None,
            target: 0.0,
            has_evicted: false,
            stack: Vec::new(),
            sketch: new_sketch(settings, requests),
            turns: 0,
            store: HashMap::new(),
            history: HashMap::new(),
            counts: HashMap::new(),
            evicted: BTreeSet::new(),
        };
        let mut steps = Vec::new();
        for (now, request) in requests.iter().enumerate() {
            cache.now = now;
            let outcome = match request {
                Request { is_delete: true, .. } => cache.delete(request.key),
                Request { is_write: true, .. } => cache.write(*request, cache.lost[now]),
                _ => cache.read(*request),
            };
            let contents = cache.entries.iter().map(|entry| entry.key).collect();
            steps.push(Step { outcome: outcome.to_owned(), evicted: std::mem::take(&mut cache.evicted), contents });
            cache.note_peaks();
            if !request.is_write && cache.clock == settings.warm_up {
                cache.counts.clear();
                steps.clear();
            }
            if !request.is_write && Some(cache.clock) == settings.flush_at {
                cache.flush();
            }
            cache.note_peaks();
        }
        cache.flush();
        for (key, writes) in &cache.history {
            assert_eq!(cache.store[key], writes.last().unwrap().0, "the store lost a write");
        }
        (json!(cache.counts), steps)
    }

    fn note_peaks(&mut self) {
        self.peak("peak_entries", self.entries.len() as u64);
        self.peak("peak_bytes", self.entries.iter().map(|entry| entry.size + self.settings.overhead).sum());
        self.peak("max_dirty", self.entries.iter().filter(|entry| entry.dirty).count() as u64);
    }

    fn flush(&mut self) {
        while !self.entries.is_empty() {
            self.drop_entry(0);
        }
        (self.ghosts, self.target, self.has_evicted) = (Vec::new(), 0.0, false);
        self.sketch = new_sketch(self.settings, self.requests);
    }

    fn add(&mut self, metric: &'static str, amount: u64) {
        *self.counts.entry(metric).or_default() += amount;
    }

    fn peak(&mut self, metric: &'static str, level: u64) {
        let peak = self.counts.entry(metric).or_default();
        *peak = level.max(*peak);
    }

    fn find(&self, key: u32) -> Option<usize> {
        self.entries.iter().position(|entry| entry.key == key)
    }

    fn weight(&self, size: u64) -> u64 {
        if self.settings.in_bytes { size + self.settings.overhead } else { 1 }
    }

    fn held(&self, which: impl Fn(&Entry) -> bool) -> u64 {
        self.entries.iter().filter(|entry| which(entry)).map(|entry| self.weight(entry.size)).sum()
    }

    fn write_store(&mut self, key: u32, version: usize) {
        self.store.insert(key, version);
        self.add("store_writes", 1);
    }

    fn read_store(&mut self, key: u32) -> usize {
        self.add("store_reads", 1);
        self.store.get(&key).copied().unwrap_or(0)
    }

    /// Drops an entry that is not a victim.
    fn drop_entry(&mut self, at: usize) {
        let key = self.take_entry(at).key;
        self.stack.retain(|other| *other != key);
        self.prune_stack();
    }

    fn take_entry(&mut self, at: usize) -> Entry {
        let entry = self.entries.remove(at);
        if self.hand == Some(entry.key) {
            self.hand = self.entries.get(at).map(|next| next.key);
        }
        self.add("wasted_refreshes", entry.unread.into());
        if entry.dirty {
            self.write_store(entry.key, entry.version);
        }
        entry
    }

    fn fill(&mut self, at: usize, version: usize) {
        let entry = &mut self.entries[at];
        entry.end = self.settings.ttl.map_or(u64::MAX, |ttl| self.clock + ttl);
        (entry.version, entry.stored_at, entry.dirty, entry.unread) = (version, self.now, false, false);
    }

    fn use_entry(&mut self, at: usize) {
        let entry = &mut self.entries[at];
        (entry.used_at, entry.uses, entry.credit) = (self.now, entry.uses + 1, entry.credit + 1);
        self.after_use(at);
    }

    fn read(&mut self, Request { key, size, .. }: Request) -> &'static str {
        let mut miss = "miss";
        self.clock += 1;
        self.add("reads", 1);
        self.add("read_bytes", size);
        if let Some(at) = self.find(key).filter(|at| self.entries[*at].end <= self.clock) {
            miss = "expired";
            self.add("expirations", 1);
            self.drop_entry(at);
        }
        let Some(at) = self.find(key) else {
            self.add("misses", 1);
            let version = self.read_store(key);
            self.insert(key, size, version);
            return miss;
        };
        let mut outcome = "hit";
        self.add("hits", 1);
        self.add("hit_bytes", size);
        self.use_entry(at);
        self.entries[at].unread = false;
        let Entry { version, end, dirty, .. } = self.entries[at];
        if let Some(&(_, tick)) = self.history.get(&key).into_iter().flatten().find(|(newer, _)| *newer > version) {
            outcome = "stale";
            self.add("stale_reads", 1);
            self.peak("max_stale_age", self.clock - tick);
        }
        let reads = self.requests[..=self.now].iter().filter(|request| request.key == key && !request.is_write).count();
        let Settings { ttl, threshold, min_reads, .. } = *self.settings;
        if ttl.is_some_and(|ttl| (end - self.clock) as f64 <= ttl as f64 * threshold) && reads as u64 >= min_reads {
            if dirty {
                self.write_store(key, version);
            }
            let version = self.read_store(key);
            self.fill(at, version);
            self.entries[at].unread = true;
            self.add("refreshes", 1);
            outcome = if outcome == "hit" { "refreshed" } else { outcome };
        }
        outcome
    }

    fn delete(&mut self, key: u32) -> &'static str {
        self.add("writes", 1);
        self.history.entry(key).or_default().push((self.now + 1, self.clock));
        self.write_store(key, self.now + 1);
        let Some(at) = self.find(key) else { return "skipped" };
        self.entries[at].dirty = false;
        self.drop_entry(at);
        "dropped"
    }

    fn write(&mut self, Request { key, size, .. }: Request, is_lost: bool) -> &'static str {
        let was_held = self.find(key).is_some();
        let (version, policy) = (self.now + 1, self.settings.write_policy);
        self.add("writes", 1);
        self.history.entry(key).or_default().push((version, self.clock));
        match self.find(key) {
            Some(_) if policy == "invalidate" && is_lost => {}
            Some(at) if policy == "invalidate" || self.weight(size) > self.settings.capacity => self.drop_entry(at),
            Some(at) => {
                self.fill(at, version);
                self.use_entry(at);
                self.entries[at].size = size;
                if self.held(|_| true) > self.settings.capacity {
                    self.drop_entry(at);
                    self.insert(key, size, version);
                }
            }
            None if matches!(policy, "back" | "through-allocate") => self.insert(key, size, version),
            None => {}
        }
        match self.find(key) {
            Some(at) if policy == "back" => self.entries[at].dirty = true,
            _ => self.write_store(key, version),
        }
        match self.find(key) {
            Some(at) if self.entries[at].version == version => "stored",
            None if was_held => "dropped",
            _ => "skipped",
        }
    }

    fn insert(&mut self, key: u32, size: u64, version: usize) {
        let capacity = self.settings.capacity;
        if capacity == 0 || self.weight(size) > capacity {
            return;
        }
        let ghost = self.ghosts.iter().find(|ghost| ghost.0 == key).map(|ghost| ghost.2);
        let remember = self.settings.eviction != "arc" || self.adapt(ghost);
        self.ghosts.retain(|ghost| ghost.0 != key);
        self.sketch.count(key);
        while self.held(|_| true) + self.weight(size) > capacity {
            let at = self.victim(ghost);
            let victim = self.take_entry(at);
            self.evicted.insert(victim.key);
            self.has_evicted = true;
            self.add("evictions", 1);
            self.haunt(&victim, remember);
        }
        let overflows = self.settings.eviction == "s3fifo"
            && !self.has_evicted
            && self.held(|entry| !entry.proven) >= capacity / 10;
        let proven = ghost.is_some() || overflows;
        self.entries.push(Entry { key, size, used_at: self.now, proven, ..Entry::default() });
        self.fill(self.entries.len() - 1, version);
        self.after_insert(self.entries.len() - 1);
    }
}

fn new_sketch(settings: &Settings, requests: &[Request]) -> Sketch {
    let keys: BTreeSet<u32> = requests.iter().map(|request| request.key).collect();
    Sketch::new(keys.len().min(settings.capacity as usize)).unwrap()
}
