//! The store: its slots and its queue. Loads get their slots in the order in which they were asked for, so when one
//! will start and finish is known as soon as it is asked for.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::f64::consts::TAU;
use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Service;
use super::time::{MICROS_PER_MS, NEVER, micros};
use crate::diagnostic::Problem;
use crate::sim::rng::{Generator, Rng, Stream};
use crate::sim::workload::memory;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum LoadTimes {
    /// Every load takes as long.
    #[default]
    Constant,
    /// Most loads are quick and some are slow, as queueing theory likes to assume.
    Exponential,
    /// A long tail of slow loads, as heavy as `load_sigma` says.
    Lognormal,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Slots {
    Count(NonZeroU64),
    Unlimited(Unlimited),
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Unlimited {
    /// No load ever queues.
    Unlimited,
}

impl Default for Slots {
    fn default() -> Self {
        Self::Unlimited(Unlimited::Unlimited)
    }
}

/// Ordered as loads finish: by time, and then as they began.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Load {
    pub finish: u64,
    /// The place in the workload of the read that asked for it.
    pub asked_by: u32,
    pub key: u32,
    /// When it gets its slot.
    pub start: u64,
}

pub(super) struct Store<'a> {
    service: &'a Service,
    rng: Rng,
    /// When each slot that has been used is free again, the soonest on top.
    free_times: BinaryHeap<Reverse<u64>>,
    /// The loads that wait for a slot are kept out of the heap, so that an endless queue makes no step slower.
    queued: VecDeque<Load>,
    working: BinaryHeap<Reverse<Load>>,
}

impl<'a> Store<'a> {
    pub fn new(service: &'a Service, seed: u64) -> Self {
        let rng = Rng::new(Generator::Default, seed, Stream::LoadTimes);
        Self { service, rng, free_times: BinaryHeap::new(), queued: VecDeque::new(), working: BinaryHeap::new() }
    }

    /// Queued or not.
    pub fn load_count(&self) -> u64 {
        (self.queued.len() + self.working.len()) as u64
    }

    pub fn request_load(&mut self, now: u64, asked_by: u32, key: u32) -> Result<Load, Problem> {
        let duration = self.draw_duration();
        let start = self.take_slot(now, duration)?;
        let load = Load { finish: start.saturating_add(duration), asked_by, key, start };
        if load.finish == NEVER {
            let problem = Problem::new("the store's queue reaches more than 500,000 years ahead");
            return Err(problem.hint("make `load_ms` shorter, or give the store more slots").field("load_ms"));
        }
        if start > now {
            if self.queued.len() == self.queued.capacity() {
                memory::try_reserve(|| self.queued.try_reserve(1))?;
                memory::check_spare(self.queued.capacity() * size_of::<Load>())?;
            }
            self.queued.push_back(load);
        } else {
            push(&mut self.working, load)?;
        }
        Ok(load)
    }

    /// Takes out the next load that finishes by `now`.
    pub fn next_finished(&mut self, now: u64) -> Result<Option<Load>, Problem> {
        let Some(&Reverse(load)) = self.working.peek().filter(|Reverse(load)| load.finish <= now) else {
            return Ok(None);
        };
        self.working.pop();
        if let Some(next) = self.queued.pop_front() {
            push(&mut self.working, next)?;
        }
        Ok(Some(load))
    }

    /// Books the slot that is free first, and says when the load starts.
    fn take_slot(&mut self, now: u64, duration: u64) -> Result<u64, Problem> {
        let Slots::Count(slots) = self.service.store_slots else { return Ok(now) };
        let are_all_used = self.free_times.len() as u64 == slots.get();
        if let Some(mut soonest) = self.free_times.peek_mut()
            && (soonest.0 <= now || are_all_used)
        {
            let start = soonest.0.max(now);
            *soonest = Reverse(start.saturating_add(duration));
            return Ok(start);
        }
        push(&mut self.free_times, now.saturating_add(duration))?;
        Ok(now)
    }

    fn draw_duration(&mut self) -> u64 {
        let share_of_mean = match self.service.load_times {
            LoadTimes::Constant => 1.0,
            LoadTimes::Exponential => self.rng.exponential(),
            LoadTimes::Lognormal => {
                let sigma = self.service.load_sigma.unwrap_or(0.0);
                // A normal draw, by Box and Muller's method.
                let normal = (2.0 * self.rng.exponential()).sqrt() * libm::cos(TAU * self.rng.draw());
                libm::exp(sigma * normal - sigma * sigma / 2.0)
            }
        };
        micros(self.service.load_ms * share_of_mean, MICROS_PER_MS)
    }
}

fn push<T: Ord>(heap: &mut BinaryHeap<Reverse<T>>, item: T) -> Result<(), Problem> {
    if heap.len() == heap.capacity() {
        memory::try_reserve(|| heap.try_reserve(1))?;
        memory::check_spare(heap.capacity() * size_of::<T>())?;
    }
    heap.push(Reverse(item));
    Ok(())
}
