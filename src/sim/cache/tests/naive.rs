//! A slow, plain cache that shares no code with the real one. It holds real versions of the values, so a stale read
//! or a lost write is seen and not inferred.

use std::collections::HashMap;

use serde_json::{Value as Json, json};

use crate::sim::rng::{Generator, Rng, Stream};

#[derive(Debug, Clone, Copy)]
pub struct Request {
    pub key: u32,
    pub is_write: bool,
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
    /// In S3-FIFO's main queue, or ARC's T2.
    proven: bool,
    dirty: bool,
    unread: bool,
}

pub struct Naive<'a> {
    settings: &'a Settings,
    requests: &'a [Request],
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
    store: HashMap<u32, usize>,
    /// Each key's writes: the version, and the tick.
    history: HashMap<u32, Vec<(usize, u64)>>,
    counts: HashMap<&'static str, u64>,
}

impl<'a> Naive<'a> {
    pub fn run(settings: &'a Settings, requests: &'a [Request]) -> Json {
        let (entries, ghosts, store, history, counts) = Default::default();
        let mut losses = Rng::new(Generator::Default, 0, Stream::LostInvalidations);
        let lost = requests.iter().map(|request| request.is_write && losses.draw() < settings.lost).collect();
        let mut cache = Self {
            settings,
            requests,
            lost,
            now: 0,
            clock: 0,
            entries,
            ghosts,
            hand: None,
            target: 0.0,
            store,
            history,
            counts,
        };
        for (now, request) in requests.iter().enumerate() {
            cache.now = now;
            if request.is_write {
                cache.write(*request, cache.lost[now])
            } else {
                cache.read(*request)
            }
            cache.peak("peak_entries", cache.entries.len() as u64);
            cache.peak("peak_bytes", cache.entries.iter().map(|entry| entry.size + settings.overhead).sum());
            cache.peak("max_dirty", cache.entries.iter().filter(|entry| entry.dirty).count() as u64);
        }
        while !cache.entries.is_empty() {
            cache.drop_entry(0);
        }
        for (key, writes) in &cache.history {
            assert_eq!(cache.store[key], writes.last().unwrap().0, "the store lost a write");
        }
        json!(cache.counts)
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

    fn drop_entry(&mut self, at: usize) -> Entry {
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
        entry.proven |= self.settings.eviction == "arc";
    }

    fn read(&mut self, Request { key, size, .. }: Request) {
        self.clock += 1;
        self.add("reads", 1);
        self.add("read_bytes", size);
        if let Some(at) = self.find(key).filter(|at| self.entries[*at].end <= self.clock) {
            self.add("expirations", 1);
            self.drop_entry(at);
        }
        let Some(at) = self.find(key) else {
            self.add("misses", 1);
            let version = self.read_store(key);
            return self.insert(key, size, version);
        };
        self.add("hits", 1);
        self.add("hit_bytes", size);
        self.use_entry(at);
        self.entries[at].unread = false;
        let Entry { version, end, dirty, .. } = self.entries[at];
        if let Some(&(_, tick)) = self.history.get(&key).into_iter().flatten().find(|(newer, _)| *newer > version) {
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
        }
    }

    fn write(&mut self, Request { key, size, .. }: Request, is_lost: bool) {
        let (version, policy) = (self.now + 1, self.settings.write_policy);
        self.add("writes", 1);
        self.history.entry(key).or_default().push((version, self.clock));
        match self.find(key) {
            Some(_) if policy == "invalidate" && is_lost => {}
            Some(at) if policy == "invalidate" || self.weight(size) > self.settings.capacity => _ = self.drop_entry(at),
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
    }

    fn insert(&mut self, key: u32, size: u64, version: usize) {
        let capacity = self.settings.capacity;
        if capacity == 0 || self.weight(size) > capacity {
            return;
        }
        let ghost = self.ghosts.iter().find(|ghost| ghost.0 == key).map(|ghost| ghost.2);
        let remember = self.settings.eviction != "arc" || self.adapt(ghost);
        self.ghosts.retain(|ghost| ghost.0 != key);
        while self.held(|_| true) + self.weight(size) > capacity {
            let at = self.victim(ghost);
            let victim = self.drop_entry(at);
            self.add("evictions", 1);
            self.haunt(&victim, remember);
        }
        let overflows = self.settings.eviction == "s3fifo"
            && !self.counts.contains_key("evictions")
            && self.held(|entry| !entry.proven) >= capacity / 10;
        let proven = ghost.is_some() || overflows;
        self.entries.push(Entry { key, size, used_at: self.now, proven, ..Entry::default() });
        self.fill(self.entries.len() - 1, version);
    }

    fn haunt(&mut self, victim: &Entry, remember: bool) {
        let (weight, room) = (self.weight(victim.size), self.settings.capacity * 9 / 10);
        if self.settings.eviction == "arc" && remember {
            self.ghosts.push((victim.key, weight, victim.proven));
        } else if self.settings.eviction == "s3fifo" && !victim.proven && weight <= room {
            self.ghosts.push((victim.key, weight, false));
            while self.ghosts.iter().map(|ghost| ghost.1).sum::<u64>() > room {
                self.ghosts.remove(0);
            }
        }
    }

    /// Cases II to IV of the ARC paper. Says whether the victim becomes a ghost.
    fn adapt(&mut self, ghost: Option<bool>) -> bool {
        let ghosts = |proven| self.ghosts.iter().filter(|ghost| ghost.2 == proven).count() as f64;
        let (b1, b2, c) = (ghosts(false), ghosts(true), self.settings.capacity as f64);
        let (t1, cached) = (self.held(|entry| !entry.proven) as f64, self.entries.len() as f64);
        let mut forget = |proven| _ = self.ghosts.remove(self.ghosts.iter().position(|g| g.2 == proven).unwrap());
        match ghost {
            Some(false) => self.target = c.min(self.target + if b1 >= b2 { 1.0 } else { b2 / b1 }),
            Some(true) => self.target = (self.target - if b2 >= b1 { 1.0 } else { b1 / b2 }).max(0.0),
            None if t1 == c => return false,
            None if t1 + b1 == c => forget(false),
            None if cached + b1 + b2 == 2.0 * c => forget(true),
            None => {}
        }
        true
    }

    fn lowest<R: Ord>(&self, rank: impl Fn(&Entry) -> R) -> usize {
        (0..self.entries.len()).min_by_key(|at| rank(&self.entries[*at])).unwrap()
    }

    fn requeue(&mut self, at: usize, credit: u64) {
        let entry = self.entries.remove(at);
        self.entries.push(Entry { credit, proven: true, ..entry });
    }

    fn next_read(&self, key: u32) -> usize {
        let policy = self.settings.write_policy;
        let survives = |at: usize| policy == "through" || (policy == "invalidate" && self.lost[at]);
        let mut later = self.requests.iter().enumerate().skip(self.now);
        let next = later.find(|(at, request)| request.key == key && !(request.is_write && survives(*at)));
        next.filter(|(_, request)| !request.is_write).map_or(usize::MAX, |(at, _)| at)
    }

    fn victim(&mut self, ghost: Option<bool>) -> usize {
        match self.settings.eviction {
            "fifo" => 0,
            "lru" => self.lowest(|entry| entry.used_at),
            "lfu" => self.lowest(|entry| (entry.uses, entry.used_at)),
            "ttl" => self.lowest(|entry| (entry.end, entry.stored_at)),
            "belady" => self.lowest(|entry| (usize::MAX - self.next_read(entry.key), entry.used_at)),
            "clock" => {
                while self.entries[0].credit > 0 {
                    self.requeue(0, 0);
                }
                0
            }
            "sieve" => {
                let mut at = self.hand.and_then(|key| self.find(key)).unwrap_or(0);
                while std::mem::take(&mut self.entries[at].credit) > 0 {
                    at = (at + 1) % self.entries.len();
                }
                self.hand = Some(self.entries[at].key);
                at
            }
            "arc" => {
                let t1 = self.held(|entry| !entry.proven) as f64;
                let from_t1 = t1 > self.target || (t1 == self.target && ghost == Some(true));
                self.lowest(|entry| (entry.proven == from_t1, entry.used_at))
            }
            "s3fifo" => {
                let from_main = self.held(|entry| entry.proven) > self.settings.capacity - self.settings.capacity / 10;
                loop {
                    let at = self.lowest(|entry| entry.proven != from_main);
                    match self.entries[at] {
                        Entry { proven: false, credit: 2.., .. } => self.requeue(at, 0),
                        Entry { proven: true, credit: credit @ 1.., .. } => self.requeue(at, credit.min(3) - 1),
                        _ => return at,
                    }
                }
            }
            other => panic!("no naive {other}"),
        }
    }
}
