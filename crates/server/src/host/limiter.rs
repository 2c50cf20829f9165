//! Connection limits: in total, for each address, and on how often an address may connect.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use prometheus_client::metrics::gauge::Gauge;

use crate::limits;

pub(super) struct ConnectionLimiter {
    max: usize,
    max_per_address: u32,
    /// The number of open connections: in total, and from each address that has any.
    open: Mutex<(usize, BTreeMap<IpAddr, u32>)>,
    /// Limits the rate of new connections from each address.
    arrivals: DefaultKeyedRateLimiter<IpAddr>,
    gauge: Gauge,
}

/// A permit for one connection. Dropping it frees the connection's slot.
pub(super) struct Permit(Arc<ConnectionLimiter>, IpAddr);

pub(super) fn quota(per_second: u32, burst: u32) -> Quota {
    let positive = |count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN);
    Quota::per_second(positive(per_second)).allow_burst(positive(burst))
}

impl ConnectionLimiter {
    pub(super) fn new(max: usize, max_per_address: u32, gauge: Gauge) -> Self {
        // An address that is allowed many connections, such as a proxy's, may also connect more
        // often.
        let quota = quota(limits::CONNECTS_PER_SECOND.max(max_per_address / 32), max_per_address);
        Self {
            max,
            max_per_address,
            open: Mutex::default(),
            arrivals: RateLimiter::keyed(quota),
            gauge,
        }
    }

    /// Takes a slot for a connection from `peer`, or returns `None` at a limit. Loopback counts
    /// only towards the total, so that a local proxy or load test works.
    pub(super) fn try_acquire(self: &Arc<Self>, peer: IpAddr) -> Option<Permit> {
        let (address, trusted) = (address_key(peer), peer.to_canonical().is_loopback());
        let mut open = self.open();
        let own = open.1.get(&address).copied().unwrap_or(0);
        if open.0 >= self.max
            || (!trusted
                && (own >= self.max_per_address || self.arrivals.check_key(&address).is_err()))
        {
            return None;
        }
        open.0 += 1;
        open.1.insert(address, own + 1);
        self.gauge.inc();
        Some(Permit(self.clone(), address))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.open().0 == 0
    }

    /// Frees the rate limiter's state for addresses that have not connected recently.
    pub(super) fn prune(&self) {
        self.arrivals.retain_recent();
    }

    fn open(&self) -> MutexGuard<'_, (usize, BTreeMap<IpAddr, u32>)> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut open = self.0.open();
        open.0 -= 1;
        if let Some(own @ 2..) = open.1.remove(&self.1) {
            open.1.insert(self.1, own - 1);
        }
        self.0.gauge.dec();
    }
}

/// The address that `peer` is counted under. IPv6 is counted by /64, as one subscriber has a whole
/// /64.
fn address_key(peer: IpAddr) -> IpAddr {
    match peer.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_limited_in_count_and_rate_but_loopback_is_not() {
        let limiter = Arc::new(ConnectionLimiter::new(6, 2, Gauge::default()));
        let try_acquire = |address: &str| limiter.try_acquire(address.parse().unwrap());
        let held =
            [try_acquire("2001:db8::1"), try_acquire("2001:db8::2"), try_acquire("2001:db8::3")];
        assert_eq!(held.each_ref().map(Option::is_some), [true, true, false]);
        assert!((0..100).filter(|_| try_acquire("192.0.2.1").is_some()).count() < 100);
        let local: Vec<_> = (0..9).filter_map(|_| try_acquire("127.0.0.1")).collect();
        assert_eq!(local.len(), 4);
        drop((held, local));
        assert!(limiter.is_empty() && limiter.open().1.is_empty());
    }
}
