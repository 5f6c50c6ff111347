//! A set that finds its members without keeping them alive.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use crate::sync::{Mutex, Rank};

/// A thread-safe set of weak references.
pub(crate) struct WeakSet<T>(Mutex<Members<T>>);

struct Members<T> {
    /// A weak reference keeps its address from being reused, so addresses are unique.
    by_address: BTreeMap<usize, Weak<T>>,
    /// Dropped members are swept out at this size, which keeps an insertion's mean cost constant.
    sweep_at: usize,
}

impl<T> WeakSet<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(Rank::Leaf, Members { by_address: BTreeMap::new(), sweep_at: 0 }))
    }

    /// Adds `member`, unless it is there already.
    pub(crate) fn insert(&self, member: &Arc<T>) {
        let members = &mut *self.0.lock();
        if members.by_address.len() > members.sweep_at {
            members.by_address.retain(|_, member| member.strong_count() > 0);
            members.sweep_at = 2 * members.by_address.len();
        }
        let address = Arc::as_ptr(member).addr();
        members.by_address.entry(address).or_insert_with(|| Arc::downgrade(member));
    }

    pub(crate) fn contains(&self, member: &Arc<T>) -> bool {
        self.0.lock().by_address.contains_key(&Arc::as_ptr(member).addr())
    }

    /// Returns the members that are still alive.
    pub(crate) fn living(&self) -> Vec<Arc<T>> {
        self.0.lock().by_address.values().filter_map(Weak::upgrade).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_member_is_listed_once_and_dropped_ones_do_not_pile_up() {
        let (set, kept) = (WeakSet::new(), Arc::new(1));
        for _ in 0..1000 {
            set.insert(&kept);
            set.insert(&Arc::new(2));
        }
        assert_eq!(set.living(), [kept]);
        assert!(set.0.lock().by_address.len() < 8);
    }
}
