//! Compiles a text once, however many kernels or threads ask for it.

use std::collections::{HashMap, VecDeque};
use std::slice;
use std::sync::{Arc, Weak};

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::cache::Cache;
use super::executable::Executable;
use super::target::Target;
use crate::context::Context;
use crate::source::{self, Options, Resources, Source};
use crate::sync::{Mutex, Rank};
use crate::trace::{Kind, Work};

/// The build of one text. It is locked while that is being compiled.
type Build = Arc<Mutex<Weak<Executable>>>;

/// How many of the builds that were asked for last outlive their kernels.
const KEPT_BUILDS: usize = 32;

/// A context's builds, by the hash of their text.
pub struct SharedBuilds {
    context: Arc<Context>,
    builds: Mutex<HashMap<[u8; 32], Build>>,
    /// The one that was asked for last is first.
    kept: Mutex<VecDeque<Arc<Executable>>>,
}

impl SharedBuilds {
    /// Creates an empty set of builds for `context`.
    pub fn new(context: &Arc<Context>) -> Self {
        Self {
            context: context.clone(),
            builds: Mutex::new(Rank::Leaf, HashMap::new()),
            kept: Mutex::new(Rank::Leaf, VecDeque::new()),
        }
    }

    /// Builds one source with no options, or finds the living build of the same text. Threads that
    /// ask for the same text wait for the first, while other texts compile meanwhile.
    pub fn get(
        &self,
        source: &Source,
        resources: &mut dyn Resources,
        cache: &Cache,
    ) -> Result<Arc<Executable>> {
        let unit = source::expand(slice::from_ref(source), &Options::default(), resources)?;
        let (context, devices) = (self.context.clone(), self.context.devices().to_vec());
        let target = Target { context, devices, options: unit.folders.options.trim().to_owned() };
        let compile = || Executable::compile(target, source.name(), &unit, cache);
        if !unit.is_complete {
            return compile();
        }
        let (build, tracer) = (self.find(&unit.text), self.context.tracer());
        let wait = tracer.possible_wait("another thread's build");
        let mut known = build.lock();
        drop(wait);
        if let Some(executable) = known.upgrade() {
            drop(tracer.timer(|| Work::new(Kind::CacheHit, source.name())));
            return Ok(self.keep(executable));
        }
        let executable = compile()?;
        *known = Arc::downgrade(&executable);
        Ok(self.keep(executable))
    }

    fn keep(&self, executable: Arc<Executable>) -> Arc<Executable> {
        let mut kept = self.kept.lock();
        kept.retain(|other| !Arc::ptr_eq(other, &executable));
        kept.push_front(executable.clone());
        let evicted = (kept.len() > KEPT_BUILDS).then(|| kept.pop_back());
        // The driver releases a build after the lock is.
        drop((kept, evicted));
        executable
    }

    fn find(&self, text: &str) -> Build {
        let key = Sha256::digest(text).into();
        let mut builds = self.builds.lock();
        // Released builds are swept out only when the table would have to grow.
        if builds.len() == builds.capacity() {
            builds.retain(|_, build| {
                Arc::get_mut(build).is_none_or(|unused| unused.get_mut().strong_count() > 0)
            });
            let living = builds.len();
            builds.reserve(living);
        }
        let new = || Arc::new(Mutex::new(Rank::SharedBuild, Weak::new()));
        builds.entry(key).or_insert_with(new).clone()
    }
}
