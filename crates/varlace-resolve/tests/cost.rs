//! What a release may cost: reads, allocations, memory and stack.

use std::cell::Cell;
use std::collections::BTreeMap;

use varlace_resolve::grammar::Syntax;
use varlace_resolve::{Missing, Policy, Resolver, Source, Value};

type Maps = BTreeMap<String, BTreeMap<String, String>>;

fn web(variables: impl IntoIterator<Item = (String, String)>) -> Maps {
    BTreeMap::from([("web".to_owned(), variables.into_iter().collect())])
}

/// `V0` holds `copies` references to `V1`, and so on down to `leaf`.
fn ladder(levels: usize, copies: usize, leaf: &str) -> Maps {
    let rung = |n: usize| (format!("V{n}"), format!("${{{{ V{} }}}}", n + 1).repeat(copies));
    web((0..levels).map(rung).chain([(format!("V{levels}"), leaf.to_owned())]))
}

/// The release's size, or its error's code.
fn release(policy: &Policy, maps: &Maps) -> Result<usize, &'static str> {
    let syntax = Syntax::standard();
    Resolver::new(&syntax, policy, maps).release("web").map(|it| it.size()).map_err(|it| it.code())
}

#[test]
fn a_graph_that_doubles_is_settled_at_once() {
    assert_eq!(release(&Policy::standard(), &ladder(60, 2, "x")), Err("expanded_too_large"));
    assert_eq!(release(&Policy::standard(), &ladder(60, 2, "")), Ok(0));
}

#[test]
fn no_depth_limit_overflows_the_stack() {
    let mut policy = Policy::standard();
    policy.limits.depth = usize::MAX;
    assert_eq!(release(&policy, &ladder(200_000, 1, "x")), Ok(200_001));
    assert_eq!(release(&policy, &ladder(200_000, 1, "${{ V0 }}")), Err("cycle"));
}

#[test]
fn finding_a_long_chain_counts_no_byte_twice() {
    let mut policy = Policy::standard();
    (policy.limits.depth, policy.limits.total) = (1, 6);
    let maps =
        web([("A", "text${{ C }}"), ("B", "${{ A }}"), ("C", "")]
            .map(|(k, v)| (k.into(), v.into())));
    assert_eq!(release(&policy, &maps), Err("too_deep"));
}

#[test]
fn each_filter_is_held_to_the_size_limit() {
    let mut policy = Policy::standard();
    policy.filters.insert("drop".into(), varlace_resolve::Filter::new(|_, _| {}));
    let with = |value: &str| web([("A".into(), value.into()), ("B".into(), " ".repeat(30_000))]);
    assert_eq!(release(&policy, &with("${{ B | base64 | drop }}")), Ok(30_000));
    assert_eq!(release(&policy, &with("${{ B | urlencode | drop }}")), Err("expanded_too_large"));
}

#[test]
fn a_reference_allocates_nothing() {
    let (syntax, policy) = (Syntax::standard(), Policy::standard());
    let allocations = |count: usize| {
        let mut maps = web((0..count).map(|n| (format!("V{n}"), format!("${{{{ db.U{n} }}}}"))));
        let urls = (0..count).map(|n| (format!("U{n}"), "pg://${{ P | urlencode }}@h".to_owned()));
        maps.insert("db".into(), urls.chain([("P".into(), "p@ss".into())]).collect());
        let work = || assert!(Resolver::new(&syntax, &policy, &maps).release("web").is_ok());
        allocation_counter::measure(work).count_total
    };
    // Buffers double, so a hundred times the references is a few more allocations for each.
    let (few, many) = (allocations(50), allocations(5_000));
    assert!(many < few + 50, "{few} and {many}");
}

#[test]
fn plain_text_is_borrowed() {
    let (syntax, policy) = (Syntax::standard(), Policy::standard());
    let maps = web([("A".into(), "pa$$word {{x}}".into())]);
    let release = Resolver::new(&syntax, &policy, &maps).release("web").unwrap();
    assert!(std::ptr::eq(release.get("A").unwrap().expose(), maps["web"]["A"].as_str()));
}

#[test]
fn a_value_that_is_one_reference_shares_its_bytes_and_counts_them() {
    let (syntax, mut policy) = (Syntax::standard(), Policy::standard());
    let maps = ladder(2, 1, "leaf");
    let release = Resolver::new(&syntax, &policy, &maps).release("web").unwrap();
    assert!(std::ptr::eq(release.get("V0").unwrap().expose(), maps["web"]["V2"].as_str()));
    assert_eq!(release.size(), 12);
    policy.limits.total = 11;
    assert_eq!(self::release(&policy, &maps), Err("total_too_large"));
}

#[test]
fn texts_leave_nothing_behind() {
    let (syntax, policy, maps) = (Syntax::standard(), Policy::standard(), ladder(1, 1, "leaf"));
    let mut resolver = Resolver::new(&syntax, &policy, &maps);
    assert_eq!(
        resolver.text("web", "${{ V0 }}${{ NONE }}", true).unwrap_err().code(),
        "unknown_key"
    );
    assert_eq!(resolver.text("web", "<${{ V0 }}>", false).unwrap().masked(), "<leaf>");
    let many =
        || (0..10_000).for_each(|_| assert!(resolver.text("web", "${{ V0 }}", false).is_ok()));
    assert_eq!(allocation_counter::measure(many).count_total, 0);
    assert_eq!(resolver.release("web").unwrap().size(), 8);
}

#[test]
fn only_what_is_reached_is_read_and_only_once() {
    struct Counting<'a>(&'a Maps, &'a Cell<usize>);
    impl<'a> Source<'a> for Counting<'a> {
        fn keys(&self, service: &str) -> Option<Vec<&'a str>> {
            Source::keys(&self.0, service)
        }
        fn get(&self, service: &str, key: &str) -> Result<Value<'a>, Missing> {
            self.1.set(self.1.get() + 1);
            Source::get(&self.0, service, key)
        }
    }
    let mut maps = ladder(50, 2, "");
    maps.insert("api".into(), [("A".into(), "${{ web.V48 }}".into())].into());
    let (syntax, policy, reads) = (Syntax::standard(), Policy::standard(), Cell::new(0));
    Resolver::new(&syntax, &policy, Counting(&maps, &reads)).release("api").unwrap();
    assert_eq!(reads.get(), 4);
}

#[test]
fn resolving_one_by_one_holds_bounded_memory() {
    let copies = (0..2_000).map(|n| (format!("V{n}"), "x${{ BIG }}".to_owned()));
    let maps = web(copies.chain([("BIG".into(), "x".repeat(65_535))]));
    let (syntax, policy) = (Syntax::standard(), Policy::standard());
    let held = allocation_counter::measure(|| {
        let mut resolver = Resolver::new(&syntax, &policy, &maps);
        for key in maps["web"].keys().filter(|key| *key != "BIG") {
            assert_eq!(resolver.variable("web", key).unwrap().expose().len(), 65_536);
        }
    });
    assert!(held.bytes_max < 32 << 20, "{}", held.bytes_max);
}
