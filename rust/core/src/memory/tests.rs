//! Tests of memory on a real driver, with each way of making slices forced in turn.

use std::ptr;
use std::sync::Arc;

use super::*;
use crate::testing::{Fixture, first, soon};

/// Any device can align this many bytes.
const STEP: usize = 1024;

#[test]
fn each_kind_of_slice_shares_its_parents_memory() {
    for quirks in ["-aliased-slices,-disjoint-slices", "aliased-slices", "disjoint-slices"] {
        let fixture = Fixture::with_quirks(quirks);
        let whole = fixture.zeros(4 * STEP as u64);
        let slice = whole.slice(STEP, STEP).unwrap();
        fixture.append(&fixture.queue, &slice, 7);
        let mut bytes = [0; 8];
        whole.transfer(Direction::ToHost, STEP - 4, &mut &mut bytes[..]).unwrap();
        assert_eq!(bytes, [[0; 4], 7u32.to_ne_bytes()].concat()[..], "{quirks}");
    }
}

#[test]
fn disjoint_slices_are_reused_refuse_an_overlap_and_wait_for_the_context() {
    let fixture = Fixture::with_quirks("disjoint-slices");
    let (whole, other) = (fixture.zeros(4 * STEP as u64), fixture.other_queue());
    let slow = fixture.spin(&other, &fixture.zeros(4));
    drop(other);
    let address = whole.slice(STEP, 2 * STEP).unwrap().address();
    assert!(slow.is_done(), "a queue that has been closed counts too");
    assert_eq!(whole.slice(STEP, 2 * STEP).unwrap().address(), address);
    let error = whole.slice(2 * STEP, STEP).err().unwrap().to_string();
    assert!(error.starts_with("bytes 2048..3072 overlap an earlier slice"), "{error}");
}

#[test]
fn making_and_dropping_memory_does_not_wait_for_a_kernel() {
    let fixture = Fixture::new();
    let slow = fixture.spin(&fixture.queue, &fixture.zeros(4));
    let mut ones = &mut vec![1; 1 << 20][..];
    let copy = Contents::Copy(&mut ones);
    drop(Buffer::create(&fixture.queue, Access::ReadWrite, copy).unwrap());
    drop(fixture.zeros(1 << 20));
    drop(PinnedMemory::zeroed(&fixture.queue, 1 << 20).unwrap());
    assert!(!slow.is_done());
}

#[test]
fn fixed_memory_goes_straight_to_the_driver_and_is_kept_until_the_transfer_ends() {
    let fixture = Fixture::new();
    let (x, owner) = (fixture.zeros(4), Arc::new(std::sync::atomic::AtomicU32::new(9)));
    let slow = fixture.spin(&fixture.queue, &x);
    let bytes = ptr::slice_from_raw_parts_mut(owner.as_ptr().cast(), 4);
    // SAFETY: the clone keeps the four bytes.
    let loan = Loan::Fixed(unsafe { FixedMemory::new(bytes, owner.clone()) });
    let read = fixture.queue.transfer(Direction::ToHost, &x, 0, loan, &[]).unwrap();
    assert!(read.address().is_ok(), "a held command has no driver's event");
    assert!(Arc::strong_count(&owner) == 2 && !slow.is_done());
    read.wait().unwrap();
    assert_eq!(owner.load(std::sync::atomic::Ordering::SeqCst), 1);
    assert!(soon(|| Arc::strong_count(&owner) == 1));
}

#[test]
fn a_forgotten_mapping_is_written_back_and_frees_its_buffer() {
    let fixture = Fixture::new();
    let x = fixture.zeros(4);
    let mapping = Mapping::open(&x, 0, 4, Access::ReadWrite).unwrap();
    // SAFETY: the mapping has four bytes, and is aligned for any type.
    unsafe { mapping.start().cast::<u32>().write(5) };
    assert!(first(&x).unwrap_err().to_string().contains("is mapped"));
    drop(mapping);
    assert!(soon(|| first(&x).is_ok_and(|value| value == 5)));
}
