//! What the compiler says of a wrong signature. `TRYBUILD=overwrite` records new messages.

#[test]
fn a_wrong_signature_is_told_how_to_mend_it() {
    let cases = trybuild::TestCases::new();
    // One case that passes makes trybuild build rather than check, and only a build finds a closure's size.
    cases.pass("tests/core/compile_pass.rs");
    cases.compile_fail("tests/core/compile_fail/*.rs");
}
