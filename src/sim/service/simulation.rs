//! Takes the requests in order of arrival. A read's wait is known when it arrives, so the only other events are the
//! ends of loads and the flush.

use prefetch_index::prefetch_index;

use super::Service;
use super::held::{Held, Loaded};
use super::metrics::Tally;
use super::store::{Load, Store};
use super::time::{MICROS_PER_MS, MICROS_PER_S, NEVER, micros};
use crate::diagnostic::Problem;
use crate::sim::Run;
use crate::sim::cache::WritePolicy;
use crate::sim::cache::eviction::Setup;
use crate::sim::rng::{Generator, Rng, Stream};
use crate::sim::workload::{Operation, memory};

/// How many operations ahead a key's memory is prefetched.
const LOOKAHEAD: usize = 16;

#[derive(Clone, Copy, Default)]
struct KeyState {
    /// A load of the key is under way before this time. With `coalesce` there is never more than one.
    loading_until: u64,
    /// Whether the latest load ends at its deadline.
    times_out: bool,
    /// The place of the key's latest write in the workload. With no write it is 0, which no load can be older than.
    last_write: u32,
}

pub(super) struct Simulation<'a> {
    service: &'a Service,
    operations: &'a [Operation],
    arrivals: &'a [u64],
    /// The next operation.
    position: usize,
    /// The time up to which all loads have finished.
    now: u64,
    held: Held<'a>,
    store: Store<'a>,
    keys: Vec<KeyState>,
    lifetime: u64,
    stale_period: u64,
    timeout: u64,
    flush_time: u64,
    jitter: Rng,
    early_refresh: Rng,
    tally: Tally,
}

impl<'a> Simulation<'a> {
    pub fn new(service: &'a Service, run: &Run<'a>) -> Result<Self, Problem> {
        let workload = run.workload;
        let setup = Setup {
            workload,
            seed: run.seed,
            eviction: service.eviction,
            tuning: &service.tuning,
            room: service.capacity,
            most_slots: service.capacity.min(workload.key_count() as u64) as usize,
            write_policy: WritePolicy::Invalidate,
            lost_invalidations: 0.0,
        };
        Ok(Self {
            service,
            operations: workload.as_slice(),
            arrivals: workload.arrival_times()?,
            position: 0,
            now: 0,
            held: Held::new(setup)?,
            store: Store::new(service, run.seed),
            keys: memory::filled(KeyState::default(), workload.key_count())?,
            lifetime: service.ttl_s.micros(MICROS_PER_S),
            stale_period: micros(service.stale_s, MICROS_PER_S),
            timeout: service.timeout_ms.micros(MICROS_PER_MS),
            flush_time: service.flush_at_s.micros(MICROS_PER_S),
            jitter: Rng::new(Generator::Default, run.seed, Stream::Jitter),
            early_refresh: Rng::new(Generator::Default, run.seed, Stream::EarlyRefresh),
            tally: Tally::default(),
        })
    }

    pub fn entry_count(&self) -> usize {
        self.held.count()
    }

    /// Runs all that happens before `end`, and counts what happened since the last call.
    pub fn run_until(&mut self, end: u64) -> Result<Tally, Problem> {
        self.pass_time(self.now)?;
        self.tally.peak_loads = self.store.load_count();
        while let Some(&arrival) = self.arrivals.get(self.position).filter(|arrival| **arrival < end) {
            if let Some(later) = self.operations.get(self.position + LOOKAHEAD) {
                self.held.prefetch(later.key());
                prefetch_index(&self.keys, later.key());
            }
            self.pass_time(arrival)?;
            let operation = self.operations[self.position];
            if operation.is_read() {
                self.read(operation.key())?;
            } else {
                self.write(operation.key());
            }
            self.position += 1;
        }
        // Once every request has arrived, the loads that are left change no count of the whole run.
        if end != NEVER {
            self.pass_time(end - 1)?;
            self.now = end;
        }
        Ok(std::mem::take(&mut self.tally))
    }

    fn pass_time(&mut self, now: u64) -> Result<(), Problem> {
        if self.flush_time <= now {
            self.finish_loads(self.flush_time)?;
            self.held.flush()?;
            self.flush_time = NEVER;
        }
        self.now = now;
        self.finish_loads(now)
    }

    fn finish_loads(&mut self, until: u64) -> Result<(), Problem> {
        while let Some(load) = self.store.next_finished(until)? {
            let last_write = self.keys[load.key as usize].last_write;
            let has_raced = last_write > load.asked_by;
            if load.finish > self.deadline(load) || (has_raced && self.service.leases) {
                continue;
            }
            // At one instant, a queued load gets its slot before a write arrives.
            let is_stale = has_raced && self.arrivals[last_write as usize] >= load.start;
            let (end, refresh_from) = self.draw_lifetime(load.finish);
            self.held.store(load.key, Loaded { end, refresh_from, is_stale });
        }
        Ok(())
    }

    /// When an entry that is stored at this time ends, and from when on a hit refreshes it.
    fn draw_lifetime(&mut self, stored_at: u64) -> (u64, u64) {
        let mut lifetime = self.lifetime;
        if lifetime == NEVER {
            return (NEVER, NEVER);
        }
        if self.service.ttl_jitter > 0.0 {
            lifetime -= part_of(lifetime, self.service.ttl_jitter * self.jitter.draw());
        }
        let end = stored_at.saturating_add(lifetime);
        (end, end - part_of(lifetime, self.service.refresh_threshold))
    }

    fn deadline(&self, load: Load) -> u64 {
        self.arrivals[load.asked_by as usize].saturating_add(self.timeout)
    }

    fn read(&mut self, key: usize) -> Result<(), Problem> {
        match self.held.find(key) {
            Some((slot, loaded)) if self.now < loaded.end.saturating_add(self.stale_period) => {
                self.held.touch(slot);
                self.hit(key, loaded)
            }
            _ => self.miss(key),
        }
    }

    fn hit(&mut self, key: usize, loaded: Loaded) -> Result<(), Problem> {
        self.tally.hits += 1;
        self.tally.expired_hits += u64::from(self.now >= loaded.end);
        self.tally.stale_reads += u64::from(loaded.is_stale);
        let wants_refresh = self.now >= loaded.refresh_from || self.draws_early_refresh(loaded.end);
        if wants_refresh && !self.is_loading(key) {
            self.tally.refreshes += 1;
            self.start_load(key)?;
        }
        Ok(())
    }

    /// Vattani, Chierichetti and Lowenstein's rule (VLDB 2015), for an entry that has not ended.
    fn draws_early_refresh(&mut self, end: u64) -> bool {
        let mean_lead = self.service.load_ms * MICROS_PER_MS * self.service.early_beta;
        mean_lead > 0.0 && end != NEVER && mean_lead * self.early_refresh.exponential() >= (end - self.now) as f64
    }

    fn miss(&mut self, key: usize) -> Result<(), Problem> {
        self.held.drop_key(key);
        let answered_at = if self.service.coalesce && self.is_loading(key) {
            self.tally.coalesced += 1;
            self.keys[key].loading_until
        } else {
            self.start_load(key)?
        };
        self.tally.timeouts += u64::from(self.keys[key].times_out);
        memory::push(&mut self.tally.waits, answered_at - self.now)
    }

    fn is_loading(&self, key: usize) -> bool {
        self.now < self.keys[key].loading_until
    }

    /// Gives the time at which the load finishes or is given up.
    fn start_load(&mut self, key: usize) -> Result<u64, Problem> {
        let load = self.store.request_load(self.now, self.position as u32, key as u32)?;
        self.tally.peak_loads = self.tally.peak_loads.max(self.store.load_count());
        let deadline = self.deadline(load);
        let end = load.finish.min(deadline);
        let state = &mut self.keys[key];
        state.loading_until = state.loading_until.max(end);
        state.times_out = load.finish > deadline;
        Ok(end)
    }

    fn write(&mut self, key: usize) {
        self.tally.writes += 1;
        self.held.drop_key(key);
        self.keys[key].last_write = self.position as u32;
        if self.service.leases {
            self.keys[key].loading_until = 0;
        }
    }
}

/// Rounded down.
fn part_of(lifetime: u64, share: f64) -> u64 {
    ((lifetime as f64 * share) as u64).min(lifetime)
}
