//! Reads a stored value: what was typed, and what a release will see.

use varlace_ast::{Origin, Part, Produced, Stored};

fn main() {
    let value = Stored::from_parts(vec![
        Part::Written("http://".into()),
        Part::Produced(Produced {
            written: "${{ host(api) }}".into(),
            origin: Origin::Host("api".into()),
            result: "svc-api".into(),
            stored: "svc-api".into(),
            secret: false,
        }),
    ]);
    println!("typed:  {}\nstored: {}\ndebug:  {value:?}", value.written(), value.text());
    assert_eq!(value.text(), "http://svc-api");
}
