//! The dependencies among held commands, as plain data with no locks, threads or driver.
//!
//! A node is a held command or an undecided user event. It stays in the graph until it completes
//! or fails. A command belongs to a *lane*, which stands for its queue, and becomes *ready* when
//! everything that it waits for has completed. Each operation costs a logarithm of the graph's
//! size for every edge or node that it adds or removes.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

/// Identifies a node. Ids grow, so the smaller one is the older.
pub(crate) type NodeId = u64;
/// Identifies a lane.
pub(super) type LaneId = usize;

/// How a command is ordered within its queue, beyond the events that it names.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Order {
    /// It waits for every earlier command, as all do on an in-order queue.
    pub(crate) after_all: bool,
    /// Every later command waits for it.
    pub(crate) before_all: bool,
}

struct Node<T> {
    role: Role<T>,
    /// The nodes that it was told to wait for. Those that have ended are no longer in the graph.
    prerequisites: Vec<NodeId>,
    dependents: Vec<NodeId>,
    /// How many things it still waits for. Its turn in the lane counts as one.
    unmet: usize,
}

enum Role<T> {
    /// A user event, with a description of where it was made.
    UserEvent(String),
    /// A command, which is taken out while it runs.
    Command(LaneId, Option<T>),
}

#[derive(Default)]
struct Lane {
    pending: BTreeSet<NodeId>,
    /// The pending commands that wait for all earlier ones. One entry here stands for an edge to
    /// each of those, which would make a run of markers quadratic.
    awaiting_turn: BTreeSet<NodeId>,
    barriers: BTreeSet<NodeId>,
    ready: VecDeque<NodeId>,
    /// Whether a command is running or the lane is in [`Graph::runnable`]. It runs one at a time.
    is_busy: bool,
}

/// The held commands of one context, each of which carries a `T`.
pub(super) struct Graph<T> {
    nodes: HashMap<NodeId, Node<T>>,
    /// Only the lanes that have pending commands.
    lanes: HashMap<LaneId, Lane>,
    /// The lanes that have a ready command and no running one.
    runnable: VecDeque<LaneId>,
    next_id: NodeId,
}

impl<T> Graph<T> {
    pub(super) fn new() -> Self {
        Self { nodes: HashMap::new(), lanes: HashMap::new(), runnable: VecDeque::new(), next_id: 0 }
    }

    /// Returns the id that the next node will get.
    pub(super) fn next_id(&self) -> NodeId {
        self.next_id
    }

    pub(super) fn add_user_event(&mut self, origin: String) -> NodeId {
        self.add(Role::UserEvent(origin), Vec::new(), 0)
    }

    /// Adds a command that waits for those of `after` that are still in the graph.
    pub(super) fn add_command(
        &mut self,
        lane_id: LaneId,
        order: Order,
        mut after: Vec<NodeId>,
        command: T,
    ) -> NodeId {
        let (id, lane) = (self.next_id, self.lanes.entry(lane_id).or_default());
        let awaits_turn = order.after_all && !lane.pending.is_empty();
        after.extend(lane.barriers.last());
        lane.pending.insert(id);
        lane.awaiting_turn.extend(awaits_turn.then_some(id));
        lane.barriers.extend(order.before_all.then_some(id));
        after.retain(|earlier| {
            self.nodes.get_mut(earlier).map(|node| node.dependents.push(id)).is_some()
        });
        // One more than is real, so that the usual step below can make it ready.
        let unmet = after.len() + usize::from(awaits_turn) + 1;
        self.add(Role::Command(lane_id, Some(command)), after, unmet);
        self.satisfy(id);
        id
    }

    fn add(&mut self, role: Role<T>, prerequisites: Vec<NodeId>, unmet: usize) -> NodeId {
        let id = self.next_id;
        self.next_id += 1;
        self.nodes.insert(id, Node { role, prerequisites, dependents: Vec::new(), unmet });
        id
    }

    /// Takes a ready command. Its lane gives no other until this one has completed or failed.
    pub(super) fn take_ready(&mut self) -> Option<(NodeId, T)> {
        let lane_id = self.runnable.pop_front()?;
        let id = self.lanes.get_mut(&lane_id)?.ready.pop_front()?;
        let Role::Command(_, command) = &mut self.nodes.get_mut(&id)?.role else { return None };
        Some((id, command.take()?))
    }

    /// Removes a user event or a running command, and lets what waited for it go ahead.
    pub(super) fn complete(&mut self, id: NodeId) {
        let Some(node) = self.remove(id) else { return };
        if let Role::Command(lane_id, _) = node.role
            && let Some(lane) = self.lanes.get_mut(&lane_id)
            && let Some(&oldest) = lane.pending.first()
            && lane.awaiting_turn.remove(&oldest)
        {
            self.satisfy(oldest);
        }
        node.dependents.into_iter().for_each(|dependent| self.satisfy(dependent));
    }

    /// Removes a user event or a running command with all that waits for it, and returns the
    /// commands that will now never run.
    pub(super) fn fail(&mut self, id: NodeId) -> Vec<T> {
        let (mut doomed, mut cancelled) = (vec![id], Vec::new());
        while let Some(id) = doomed.pop() {
            let Some(node) = self.remove(id) else { continue };
            doomed.extend(node.dependents);
            let Role::Command(lane_id, command) = node.role else { continue };
            cancelled.extend(command);
            if let Some(lane) = self.lanes.get_mut(&lane_id) {
                while lane.awaiting_turn.last().is_some_and(|later| *later > id) {
                    doomed.extend(lane.awaiting_turn.pop_last());
                }
            }
        }
        cancelled
    }

    fn remove(&mut self, id: NodeId) -> Option<Node<T>> {
        let node = self.nodes.remove(&id)?;
        if let Role::Command(lane_id, command) = &node.role {
            let lane = self.lanes.get_mut(lane_id)?;
            for set in [&mut lane.pending, &mut lane.awaiting_turn, &mut lane.barriers] {
                set.remove(&id);
            }
            let was_running = command.is_none();
            if was_running {
                lane.is_busy = !lane.ready.is_empty();
                self.runnable.extend(lane.is_busy.then_some(*lane_id));
            }
            if lane.pending.is_empty() {
                self.lanes.remove(lane_id);
            }
        }
        Some(node)
    }

    /// Notes that one of the things that a command waits for has happened.
    fn satisfy(&mut self, id: NodeId) {
        let Some(node) = self.nodes.get_mut(&id) else { return };
        node.unmet -= 1;
        if let (0, Role::Command(lane_id, _)) = (node.unmet, &node.role)
            && let Some(lane) = self.lanes.get_mut(lane_id)
        {
            lane.ready.push_back(id);
            if !std::mem::replace(&mut lane.is_busy, true) {
                self.runnable.push_back(*lane_id);
            }
        }
    }

    /// Returns whether [`Self::take_ready`] would give a command.
    pub(super) fn has_ready(&self) -> bool {
        !self.runnable.is_empty()
    }

    pub(super) fn pending_count(&self, lane: LaneId) -> usize {
        self.lanes.get(&lane).map_or(0, |lane| lane.pending.len())
    }

    pub(super) fn oldest_pending(&self, lane: LaneId) -> Option<NodeId> {
        self.lanes.get(&lane)?.pending.first().copied()
    }

    /// Returns whether the lane has a command that is running or ready.
    pub(super) fn is_advancing(&self, lane: LaneId) -> bool {
        self.lanes.get(&lane).is_some_and(|lane| lane.is_busy)
    }

    /// Returns whether any lane that is advancing has a command older than `end`.
    pub(super) fn is_advancing_before(&self, end: NodeId) -> bool {
        self.lanes.values().any(|lane| lane.is_busy && lane.pending.range(..end).next().is_some())
    }

    /// Returns where a user event was made that `id` is, or waits for, if there is one.
    pub(super) fn blocking_user_event(&self, id: NodeId) -> Option<&str> {
        let (mut to_visit, mut seen) = (vec![id], HashSet::new());
        while let Some(id) = to_visit.pop() {
            let Some(node) = self.nodes.get(&id).filter(|_| seen.insert(id)) else { continue };
            let lane = match &node.role {
                Role::UserEvent(origin) => return Some(origin),
                Role::Command(lane_id, _) => self.lanes.get(lane_id)?,
            };
            to_visit.extend(&node.prerequisites);
            to_visit.extend(lane.pending.first().filter(|_| lane.awaiting_turn.contains(&id)));
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;

    const FREE: Order = Order { after_all: false, before_all: false };
    const IN_ORDER: Order = Order { after_all: true, before_all: false };
    const BARRIER: Order = Order { after_all: true, before_all: true };

    /// Runs commands until none is ready, and returns them in the order that they ran.
    fn run<T>(graph: &mut Graph<T>) -> Vec<T> {
        let mut ran = Vec::new();
        while let Some((id, command)) = graph.take_ready() {
            graph.complete(id);
            ran.push(command);
        }
        ran
    }

    #[test]
    fn an_in_order_lane_waits_behind_its_first_command() {
        let mut graph = Graph::new();
        let gate = graph.add_user_event("here".into());
        graph.add_command(0, IN_ORDER, vec![gate], 'a');
        let second = graph.add_command(0, IN_ORDER, vec![], 'b');
        graph.add_command(1, IN_ORDER, vec![], 'c');
        assert_eq!(run(&mut graph), ['c']);
        assert_eq!(graph.blocking_user_event(second), Some("here"));
        graph.complete(gate);
        assert_eq!(run(&mut graph), ['a', 'b']);
        assert_eq!((graph.nodes.len(), graph.lanes.len()), (0, 0));
    }

    #[test]
    fn a_lane_runs_one_command_at_a_time() {
        let mut graph = Graph::new();
        graph.add_command(0, FREE, vec![], 'a');
        graph.add_command(0, FREE, vec![], 'b');
        let (running, _) = graph.take_ready().unwrap();
        assert!(!graph.has_ready() && graph.is_advancing(0));
        assert_eq!(graph.fail(running), []);
        assert_eq!(run(&mut graph), ['b']);
    }

    #[test]
    fn a_failure_cancels_what_was_queued_behind_it_and_nothing_later() {
        let mut graph = Graph::new();
        let [slow, bad] = ["slow", "bad"].map(|name| graph.add_user_event(name.into()));
        graph.add_command(0, IN_ORDER, vec![slow], 'a');
        graph.add_command(0, IN_ORDER, vec![bad], 'b');
        let behind = graph.add_command(0, IN_ORDER, vec![], 'c');
        graph.add_command(1, FREE, vec![behind], 'd');
        assert_eq!(graph.fail(bad), ['b', 'c', 'd']);
        graph.add_command(0, IN_ORDER, vec![], 'e');
        graph.complete(slow);
        assert_eq!(run(&mut graph), ['a', 'e']);
    }

    /// Quadratic work would give a hundred; the margin is for a busy machine.
    #[test]
    fn ten_times_the_barriers_take_about_ten_times_the_time() {
        let seconds = |count: usize| {
            let (start, mut graph) = (Instant::now(), Graph::new());
            let gates: Vec<_> = (0..count).map(|_| graph.add_user_event(String::new())).collect();
            for gate in &gates {
                graph.add_command(0, FREE, vec![*gate], ());
                graph.add_command(0, BARRIER, vec![], ());
            }
            gates.into_iter().rev().for_each(|gate| graph.complete(gate));
            assert_eq!(run(&mut graph).len(), 2 * count);
            start.elapsed().as_secs_f64()
        };
        let best = |count| (0..5).map(|_| seconds(count)).fold(f64::MAX, f64::min);
        assert!(best(20_000) / best(2_000) < 40.0);
    }

    /// A node of the model: its lane unless it is a user event, whether it is a barrier, and every
    /// edge spelt out.
    type Modelled = (Option<LaneId>, bool, BTreeSet<NodeId>);

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_history_agrees_with_a_model_that_keeps_every_edge(
            steps in prop::collection::vec((0..6u8, 0..2usize, any::<(bool, bool, Index)>()), 0..60)
        ) {
            let mut graph = Graph::new();
            let mut model = std::collections::BTreeMap::<NodeId, Modelled>::new();
            for (action, lane, (after_all, flag, pick)) in steps {
                let ids: Vec<_> = model.keys().copied().collect();
                let picked = (!ids.is_empty()).then(|| *pick.get(&ids));
                let ending = match action {
                    0 => {
                        model.insert(graph.add_user_event(String::new()), (None, false, [].into()));
                        continue;
                    }
                    1..=3 => {
                        let after: Vec<_> = picked.filter(|_| action > 1).into_iter().collect();
                        let earlier = model.iter().filter(|(_, (other, is_barrier, _))| {
                            *other == Some(lane) && (after_all || *is_barrier)
                        });
                        let edges = earlier.map(|(id, _)| *id).chain(after.clone()).collect();
                        let (id, order) = (graph.next_id(), Order { after_all, before_all: flag });
                        graph.add_command(lane, order, after, id);
                        model.insert(id, (Some(lane), flag, edges));
                        continue;
                    }
                    4 => picked.filter(|id| model[id].0.is_none()),
                    _ => {
                        let is_ready = |node: &Modelled| node.0.is_some() && node.2.is_empty();
                        let taken = graph.take_ready().map(|(id, _)| id);
                        prop_assert_eq!(taken.is_some(), model.values().any(is_ready));
                        prop_assert!(taken.is_none_or(|id| is_ready(&model[&id])));
                        taken
                    }
                };
                let Some(ending) = ending else { continue };
                model.remove(&ending);
                if flag {
                    graph.complete(ending);
                    model.values_mut().for_each(|node| node.2.retain(|edge| *edge != ending));
                } else {
                    let mut doomed = BTreeSet::from([ending]);
                    model.retain(|id, node| node.2.is_disjoint(&doomed) || !doomed.insert(*id));
                    let cancelled = graph.fail(ending).into_iter().chain([ending]);
                    prop_assert_eq!(cancelled.collect::<BTreeSet<_>>(), doomed);
                }
                prop_assert_eq!(graph.nodes.len(), model.len());
            }
        }
    }
}
