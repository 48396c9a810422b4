//! One URL with four references, from its text, beside libraries that fill in such text.

use std::collections::HashMap;
use std::hint::black_box;

use criterion::Criterion;
use varlace::grammar::Syntax;
use varlace::resolve::{Missing, Policy, Resolver, Source, Value};

use crate::compare;

const URL: &str = "postgresql://app:tulip-4471-tulip-4471@db.internal:5432/shop";

/// The same flat map that the others read.
struct Flat<'a>(&'a HashMap<&'a str, &'a str>);

impl<'a> Source<'a> for Flat<'a> {
    fn keys(&self, _: &str) -> Option<Vec<&'a str>> {
        Some(self.0.keys().copied().collect())
    }

    fn get(&self, _: &str, key: &str) -> Result<Value<'a>, Missing> {
        self.0
            .get(key)
            .map(|text| Value::Stored { text, secret: key == "PASSWORD" })
            .ok_or(Missing::Key)
    }
}

pub(crate) fn bench(criterion: &mut Criterion) {
    let map = HashMap::from([
        ("USER", "app"),
        ("PASSWORD", "tulip-4471-tulip-4471"),
        ("HOST", "db.internal"),
        ("NAME", "shop"),
    ]);
    let spelt = |open: &str, close: &str| {
        "postgresql://<USER>:<PASSWORD>@<HOST>:5432/<NAME>".replace('<', open).replace('>', close)
    };
    let (ours, shell, jinja) = (spelt("${{ ", " }}"), spelt("${", "}"), spelt("{{ ", " }}"));
    let (syntax, policy, templates) =
        (Syntax::standard(), Policy::standard(), minijinja::Environment::new());
    let context = minijinja::Value::from(map.clone());

    let varlace = || {
        assert_eq!(
            Resolver::new(&syntax, &policy, Flat(&map))
                .text("db", black_box(&ours), false)
                .unwrap()
                .expose(),
            URL
        )
    };
    compare(criterion, "subst", varlace, || {
        assert_eq!(subst::substitute(black_box(&shell), &map).unwrap(), URL)
    });
    compare(criterion, "minijinja", varlace, || {
        assert_eq!(templates.render_str(black_box(&jinja), &context).unwrap(), URL)
    });
    let expand = || shellexpand::env_with_context_no_errors(black_box(&shell), |key| map.get(key));
    compare(criterion, "shellexpand", varlace, || assert_eq!(expand(), URL));
}
