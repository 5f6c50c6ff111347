//! Tests of queues, their held commands and their events, on a real driver.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::throttle::COMMANDS_PER_CHECKPOINT;
use super::*;
use crate::error::Fault;
use crate::testing::{Fixture, first, soon};
use crate::trace::{self, Work};

fn chore() -> Work {
    Work::new(trace::Kind::Call, "chore")
}

fn only(event: &Arc<Event>) -> [Arc<Event>; 1] {
    [event.clone()]
}

#[test]
fn a_command_that_waits_for_nothing_goes_straight_to_the_driver() {
    let fixture = Fixture::new();
    let event = fixture.append_after(&fixture.queue, &fixture.zeros(4), 1, &[]);
    assert!(!fixture.queue.backlog.is_active());
    assert_ne!(event.address().unwrap(), 0);
}

#[test]
fn commands_behind_a_user_event_are_held_and_then_run_in_order() {
    let fixture = Fixture::new();
    let (queue, x, gate) = (&fixture.queue, fixture.zeros(4), fixture.user_event());
    let held = fixture.append_after(queue, &x, 1, &only(gate.event()));
    fixture.append(queue, &x, 2);
    assert!(queue.backlog.is_active() && !held.is_done());
    assert!(held.address().unwrap_err().to_string().contains("no handle yet"));
    assert_eq!([gate.complete(), gate.complete(), gate.fail("late")], [true, false, false]);
    fixture.append(queue, &x, 3);
    assert_eq!(first(&x).unwrap(), 123);
    assert!(held.is_done() && !queue.backlog.is_active());
}

#[test]
fn a_failure_reaches_other_queues_before_fail_returns_and_spares_later_work() {
    let fixture = Fixture::new();
    let (other, x, gate) = (fixture.other_queue(), fixture.zeros(4), fixture.user_event());
    let near = fixture.append_after(&fixture.queue, &x, 1, &only(gate.event()));
    let far = fixture.append_after(&other, &x, 2, &only(&near));
    gate.fail("no input");
    assert!(far.is_done() && !other.backlog.is_active());
    let error = far.wait().unwrap_err();
    assert_eq!((Fault::code_of(&error), error.to_string()), (Some(-14), "no input".into()));
    assert!(fixture.append_after(&other, &x, 4, &only(&far)).wait().is_err());
    fixture.append(&other, &x, 3);
    assert_eq!(first(&x).unwrap(), 3);
}

#[test]
fn a_dropped_user_event_fails_what_waits_for_it() {
    let fixture = Fixture::new();
    let marker = fixture.queue.marker(false, &only(fixture.user_event().event())).unwrap();
    assert!(marker.wait().unwrap_err().to_string().contains("closed or forgotten"));
}

#[test]
fn a_lost_launch_is_reported_to_its_own_thread_and_not_to_a_bystander() {
    let fixture = Fixture::new();
    let (x, unrelated, gate) = (fixture.zeros(4), fixture.zeros(4), fixture.user_event());
    fixture.queue.marker(true, &only(gate.event())).unwrap();
    fixture.append(&fixture.queue, &x, 1);
    gate.fail("no input");
    thread::scope(|scope| {
        assert_eq!(scope.spawn(|| first(&unrelated)).join().unwrap().unwrap(), 0)
    });
    assert_eq!(first(&x).unwrap_err().to_string(), "an earlier launch didn't run: no input");
    assert_eq!(first(&x).unwrap(), 0);
    fixture.queue.finish().unwrap();
}

#[test]
fn a_lost_launch_is_reported_to_any_thread_that_reads_its_output() {
    let fixture = Fixture::new();
    let (x, gate) = (fixture.zeros(4), fixture.user_event());
    fixture.queue.marker(true, &only(gate.event())).unwrap();
    fixture.append(&fixture.queue, &x, 1);
    gate.fail("no input");
    thread::scope(|scope| assert!(scope.spawn(|| first(&x)).join().unwrap().is_err()));
    assert!(fixture.queue.finish().is_err());
}

#[test]
fn host_work_runs_after_earlier_commands_and_before_later_ones() {
    let fixture = Fixture::new();
    let (queue, x) = (&fixture.queue, fixture.zeros(4));
    let (kernel, (tell, told)) = (fixture.spin(queue, &x), mpsc::channel());
    let work = move |_: &Queue| {
        tell.send(kernel.is_done())?;
        thread::sleep(Duration::from_millis(50));
        Ok(())
    };
    let host = queue.submit_host_work(chore(), &[], work).unwrap();
    fixture.append_after(queue, &x, 2, &[]).wait().unwrap();
    assert!(told.recv().unwrap() && host.is_done());
}

#[test]
fn a_panic_in_host_work_fails_its_event_and_leaves_the_queue_working() {
    let fixture = Fixture::new();
    let event = fixture.queue.submit_host_work(chore(), &[], |_| panic!("as planned")).unwrap();
    assert!(event.wait().unwrap_err().to_string().contains("CLU has a bug"));
    let x = fixture.zeros(4);
    fixture.append(&fixture.queue, &x, 7);
    assert_eq!(first(&x).unwrap(), 7);
}

#[test]
fn host_work_that_blocks_one_queue_does_not_hold_up_another() {
    let fixture = Fixture::new();
    let (release, released) = mpsc::channel();
    let blocked =
        fixture.queue.submit_host_work(chore(), &[], move |_| Ok(released.recv()?)).unwrap();
    fixture.other_queue().submit_host_work(chore(), &[], move |_| Ok(release.send(())?)).unwrap();
    assert!(soon(|| blocked.is_done()));
}

#[test]
fn a_caller_that_outruns_held_work_is_made_to_wait() {
    let fixture = Fixture::new();
    let ((release, released), queued) = (mpsc::channel(), AtomicUsize::new(0));
    fixture.queue.submit_host_work(chore(), &[], move |_| Ok(released.recv()?)).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| {
            while queued.fetch_add(1, SeqCst) < 5000 {
                fixture.queue.submit_host_work(chore(), &[], |_| Ok(())).unwrap();
            }
        });
        assert!(soon(|| queued.load(SeqCst) >= 4095));
        thread::sleep(Duration::from_millis(100));
        let reached = queued.load(SeqCst);
        release.send(()).unwrap();
        assert_eq!(reached, 4095);
    });
}

#[test]
fn a_caller_that_outruns_the_device_waits_without_holding_the_kernel() {
    let fixture = Fixture::new();
    let (queue, x) = (&fixture.queue, fixture.zeros(4));
    let slow = [(); 3].map(|()| fixture.spin(queue, &x));
    for _ in 0..2 * COMMANDS_PER_CHECKPOINT {
        fixture.append(queue, &x, 0);
    }
    assert!(!slow[2].is_done(), "launching must not wait by itself");
    queue.keep_pace().unwrap();
    assert!(slow[2].is_done());
}

#[test]
fn a_caller_waits_before_a_short_queue_is_full() {
    let fixture = Fixture::with_quirks("short-queues");
    let (queue, x) = (&fixture.queue, fixture.zeros(4));
    let slow = fixture.spin(queue, &x);
    (0..250).for_each(|_| fixture.append(queue, &x, 0));
    queue.keep_pace().unwrap();
    assert!(!slow.is_done(), "a caller may be some way ahead");
    (0..270).for_each(|_| fixture.append(queue, &x, 0));
    queue.keep_pace().unwrap();
    assert!(slow.is_done());
}

#[test]
fn dropping_a_busy_queue_does_not_wait_but_a_read_still_does() {
    let fixture = Fixture::new();
    let (other, x) = (fixture.other_queue(), fixture.zeros(4));
    let (slow, driver_queue) = (fixture.spin(&other, &x), Arc::downgrade(&other.driver));
    drop(other);
    assert!(!slow.is_done());
    assert_eq!(first(&x).unwrap(), 1);
    assert!(soon(|| driver_queue.strong_count() == 0));
}

#[test]
fn settling_skips_work_behind_a_user_event_and_can_give_up() {
    let fixture = Fixture::new();
    let (x, gate, other) = (fixture.zeros(4), fixture.user_event(), fixture.other_queue());
    let gated = fixture.append_after(&other, &x, 1, &only(gate.event()));
    let (slow, was_asked) = (fixture.spin(&fixture.queue, &x), AtomicBool::new(false));
    fixture.context.settle(&|| was_asked.swap(true, SeqCst)).unwrap();
    assert!(!slow.is_done());
    fixture.context.settle(&|| false).unwrap();
    assert!(slow.is_done() && !gated.is_done());
}

#[test]
fn an_event_of_another_context_is_refused() {
    let (fixture, foreign) = (Fixture::new(), Fixture::new().user_event());
    let error = fixture.queue.marker(false, &only(foreign.event())).err().unwrap();
    assert!(error.to_string().contains("another context"));
}

#[test]
fn only_a_profiling_queues_events_have_times() {
    let fixture = Fixture::new();
    let properties = Properties { profiling: true, ..Properties::default() };
    let timed = Queue::create(&fixture.context, fixture.queue.device(), properties).unwrap();
    let pause = Duration::from_millis(20);
    let sleep = move |_: &Queue| {
        thread::sleep(pause);
        Ok(())
    };
    let events = [(); 2].map(|()| timed.submit_host_work(chore(), &[], sleep).unwrap());
    let times = events[1].times().unwrap();
    assert!(times.ran >= pause && times.waited >= pause / 2, "{times:?}");
    assert!(fixture.queue.marker(false, &[]).unwrap().times().is_err());
}
