//! Draws are uniform, by Pearson's chi-squared test on seeded draws.

use std::collections::HashMap;
use std::hash::Hash;

use varlace_eval::grammar::Syntax;
use varlace_eval::{ALPHANUMERIC, Draws, Evaluator, Rules, Write};

/// Whether `samples` fit `bins` equally likely outcomes, within five standard deviations.
fn is_uniform<T: Hash + Eq>(samples: impl Iterator<Item = T>, bins: usize) -> bool {
    let mut counts: HashMap<T, f64> = HashMap::new();
    samples.for_each(|sample| *counts.entry(sample).or_default() += 1.0);
    let expected = counts.values().sum::<f64>() / bins as f64;
    let statistic: f64 = counts.values().map(|count| (count - expected).powi(2) / expected).sum();
    let freedom = (bins - 1) as f64;
    counts.len() == bins && statistic < freedom + 5.0 * (2.0 * freedom).sqrt()
}

fn results(value: &str, count: usize) -> Vec<String> {
    let (syntax, rules, mut draws) = (Syntax::railway(), Rules::railway(), Draws::from_seed(1));
    let evaluator = Evaluator::new(&syntax, &rules);
    let results =
        (0..count).flat_map(|_| evaluator.evaluate(Write::new(value), &mut draws, &|_| None));
    results.map(|evaluated| evaluated.stored.text().to_owned()).collect()
}

#[test]
fn characters_and_their_pairs() {
    let text = results("${{ secret(128) }}", 5_000).concat();
    assert!(is_uniform(text.bytes(), 62));
    assert!(is_uniform(text.as_bytes().chunks(2), 62 * 62));
}

#[test]
fn a_repeated_character_counts_once() {
    assert!(is_uniform(results("${{ secret(100, 'aaaaabc') }}", 1_000).concat().chars(), 3));
}

#[test]
fn numbers_include_both_ends() {
    assert!(is_uniform(results("${{ randomInt() }}", 50_000).into_iter(), 101));
}

#[test]
fn the_test_catches_modulo_bias() {
    let bytes = Draws::from_seed(1).bytes::<64_000>();
    assert!(!is_uniform(bytes.iter().map(|&byte| usize::from(byte) % ALPHANUMERIC.len()), 62));
}

#[test]
fn the_operating_system_seeds_each_source_anew() {
    assert_ne!(Draws::from_os().unwrap().bytes::<32>(), Draws::from_os().unwrap().bytes::<32>());
}
