//! Compiles a text once, however many kernels or threads ask for it.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use anyhow::Result;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use crate::executable::Executable;

type Slot = Arc<Mutex<Weak<Executable>>>;

/// A context's executables by the hash of their text. It keeps none alive, so each is released
/// with its last kernel.
#[derive(Default)]
pub(crate) struct SharedExecutables(Mutex<HashMap<[u8; 32], Slot>>);

impl SharedExecutables {
    /// Threads that ask for the same text wait for the first; other texts compile meanwhile.
    pub(crate) fn get(
        &self,
        text: &str,
        compile: impl FnOnce() -> Result<Arc<Executable>>,
    ) -> Result<Arc<Executable>> {
        let key = Sha256::digest(text).into();
        let slot = {
            let mut slots = self.0.lock();
            if !slots.contains_key(&key) {
                // A slot that no thread holds can't be locked, so this doesn't wait.
                slots.retain(|_, slot| {
                    Arc::strong_count(slot) > 1 || slot.lock().strong_count() > 0
                });
            }
            slots.entry(key).or_default().clone()
        };
        let mut known = slot.lock();
        let executable = known.upgrade().map_or_else(compile, Ok)?;
        *known = Arc::downgrade(&executable);
        Ok(executable)
    }
}
