//! Any text parses into segments that spell it, and is stored literally as itself or refused.
#![no_main]

use std::sync::LazyLock;

use varlace::{Change, Dialect, Engine, Environment, Set};

static ENGINES: LazyLock<[Engine; 4]> = LazyLock::new(|| {
    Dialect::PRESETS.map(|name| Engine::new(Dialect::preset(name).unwrap()).with_seed(1))
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    for engine in &*ENGINES {
        assert_eq!(
            engine
                .dialect()
                .syntax
                .parse(text)
                .map(|segment| segment.source().text)
                .collect::<String>(),
            text
        );
        for set in [Set::new("a", "A", text), Set::new("a", "L", text).literal()] {
            let changes = [Change::add_service("a"), Change::set("a", "B", "b"), set.into()];
            let Ok(plan) = engine.apply(&Environment::default(), changes) else { continue };
            if plan.environment().variable("a", "L").is_none() {
                continue;
            }
            match engine.resolve(plan.environment(), "a") {
                Ok(release) => assert_eq!(release.get("L").unwrap().expose(), text),
                // Only a dialect that checks no size at the write can fail here.
                Err(problem) => {
                    assert!(text.len() > engine.dialect().policy.limits.stored, "{problem}")
                }
            }
        }
    }
});
