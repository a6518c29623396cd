//! The naive cache's eviction policies, each by a search through all entries.

use super::{Entry, Naive, Settings};

impl Naive<'_> {
    /// What a policy does when an entry is used, besides the counts that all of them share.
    pub(super) fn after_use(&mut self, at: usize) {
        match self.settings.eviction {
            "arc" => self.entries[at].proven = true,
            "lirs" => self.use_in_lirs(at),
            "w-tinylfu" => {
                self.sketch.count(self.entries[at].key);
                self.entries[at].proven = !self.entries[at].in_window;
                self.entries[at].queued_at = self.next_turn();
                let main = self.settings.capacity - 1;
                if self.held(|entry| entry.proven) > main * 8 / 10 {
                    let oldest = self.lowest(|entry| (!entry.proven, entry.queued_at));
                    self.entries[oldest].proven = false;
                    self.entries[oldest].queued_at = self.next_turn();
                }
            }
            _ => {}
        }
    }

    pub(super) fn after_insert(&mut self, at: usize) {
        match self.settings.eviction {
            "lirs" => self.use_in_lirs(at),
            // These caches are so small that the window holds one entry.
            "w-tinylfu" => {
                if let Some(earlier) = self.entries.iter().position(|entry| entry.in_window) {
                    self.entries[earlier].in_window = false;
                    self.entries[earlier].queued_at = self.next_turn();
                }
                self.entries[at].in_window = true;
            }
            _ => {}
        }
    }

    fn next_turn(&mut self) -> u64 {
        self.turns += 1;
        self.turns
    }

    fn use_in_lirs(&mut self, at: usize) {
        let (key, lir_room) = (self.entries[at].key, self.settings.capacity - 1);
        let other_lirs = self.held(|entry| entry.proven && entry.key != key);
        self.entries[at].proven = self.stack.contains(&key) || other_lirs < lir_room;
        self.entries[at].queued_at = self.next_turn();
        self.stack.retain(|other| *other != key);
        self.stack.push(key);
        if self.held(|entry| entry.proven) > lir_room {
            let bottom = self.find(self.stack[0]).unwrap();
            self.entries[bottom].proven = false;
            self.entries[bottom].queued_at = self.next_turn();
        }
        self.prune_stack();
    }

    pub(super) fn prune_stack(&mut self) {
        while self.stack.first().is_some_and(|key| self.find(*key).is_none_or(|at| !self.entries[at].proven)) {
            let key = self.stack.remove(0);
            self.ghosts.retain(|ghost| ghost.0 != key);
        }
        while self.stack.len() as u64 > 2 * self.settings.capacity {
            let (key, ..) = self.ghosts.remove(0);
            self.stack.retain(|other| *other != key);
        }
    }

    pub(super) fn haunt(&mut self, victim: &Entry, remember: bool) {
        let Settings { eviction, capacity, .. } = *self.settings;
        let (weight, room) =
            (self.weight(victim.size), if eviction == "2q" { capacity / 2 } else { capacity * 9 / 10 });
        if (eviction == "arc" && remember) || self.stack.contains(&victim.key) {
            self.ghosts.push((victim.key, weight, victim.proven));
        } else if matches!(eviction, "s3fifo" | "2q") && !victim.proven && weight <= room {
            self.ghosts.push((victim.key, weight, false));
            while self.ghosts.iter().map(|ghost| ghost.1).sum::<u64>() > room {
                self.ghosts.remove(0);
            }
        }
    }

    /// Cases II to IV of the ARC paper. Says whether the victim becomes a ghost.
    pub(super) fn adapt(&mut self, ghost: Option<bool>) -> bool {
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
        let survives = |at: usize| {
            !self.requests[at].is_delete && (policy == "through" || (policy == "invalidate" && self.lost[at]))
        };
        let mut later = self.requests.iter().enumerate().skip(self.now);
        let next = later.find(|(at, request)| request.key == key && !(request.is_write && survives(*at)));
        next.filter(|(_, request)| !request.is_write).map_or(usize::MAX, |(at, _)| at)
    }

    pub(super) fn victim(&mut self, ghost: Option<bool>) -> usize {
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
            "2q" if self.held(|entry| !entry.proven) > self.settings.capacity / 4 => self.lowest(|entry| entry.proven),
            "2q" => self.lowest(|entry| (!entry.proven, if entry.proven { entry.used_at } else { 0 })),
            "lirs" => self.lowest(|entry| (entry.proven, entry.queued_at)),
            "w-tinylfu" => {
                let candidate = self.lowest(|entry| !entry.in_window);
                let rival = self.lowest(|entry| (entry.in_window, entry.proven, entry.queued_at));
                let frequency = |at: usize| self.sketch.estimate(self.entries[at].key);
                if frequency(candidate) > frequency(rival) { rival } else { candidate }
            }
            "random" | "redis-lru" => {
                let chosen = &self.chance_victims[self.now];
                // Smallest first, since in another order fewer of them might be enough.
                self.lowest(|entry| (!chosen.contains(&entry.key), entry.size))
            }
            other => panic!("no naive {other}"),
        }
    }
}
