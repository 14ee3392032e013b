/// Rust writes a float that is not finite as one of these words.
pub fn assert_finite(text: &str) {
    let mut words = text.split(|c: char| !c.is_ascii_alphabetic());
    assert!(!words.any(|word| matches!(word, "NaN" | "inf")), "{text}");
}
