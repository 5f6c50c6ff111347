//! What the translator makes of a class file, whole and damaged. The Java tests run its results.

mod sample;

const CLASS: &[u8] = include_bytes!("../fixtures/Sample.class");

#[test]
fn a_translation_tells_its_result_its_faults_and_its_needs() {
    let translation = sample::translate(CLASS, true).unwrap();
    assert_eq!(translation.entries[0].value.name, "long");
    let mut faults: Vec<_> = translation.faults.iter().map(|fault| &fault.class).collect();
    faults.sort();
    assert_eq!(
        faults,
        ["java/lang/ArithmeticException", "java/lang/ArrayIndexOutOfBoundsException"]
    );
    assert!(translation.has_loops && !translation.writes_lists);
    assert_eq!(translation.private_bytes, 16);
}

#[test]
fn a_refusal_names_its_line() {
    let refusal = sample::translate(CLASS, false).unwrap_err().to_string();
    assert!(refusal.starts_with("Sample.java:18: the code computes with double"), "{refusal}");
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for length in 0..CLASS.len() {
        let refusal = sample::translate(&CLASS[..length], true).expect_err("it was translated");
        assert!(refusal.problem.contains("damaged"), "{length} bytes: {refusal}");
    }
}

#[test]
fn no_changed_byte_causes_a_panic() {
    let mut refused = 0;
    for place in 0..CLASS.len() {
        for change in [0x01, 0x10, 0xff] {
            let mut bytes = CLASS.to_vec();
            bytes[place] ^= change;
            refused += usize::from(sample::translate(&bytes, true).is_err());
        }
    }
    assert!(refused > CLASS.len(), "only {refused} were refused");
}
