//! Colours a value as an editor would: expressions in cyan, faults in red.

use varlace_grammar::Syntax;
use varlace_grammar::ast::Segment;

fn main() {
    let value = "postgres://app:${{ db.PASSWORD | urlencode }}@${{ host(db) }}/${{ db. }}";
    let mut faults = Vec::new();
    for segment in Syntax::standard().parse(value) {
        let text = segment.source().text;
        match segment {
            Segment::Text(_) => print!("{text}"),
            Segment::Expression(_) => print!("\x1b[36m{text}\x1b[0m"),
            Segment::Malformed(malformed) => {
                print!("\x1b[31m{text}\x1b[0m");
                faults.push(malformed.error(false));
            }
        }
    }
    faults.iter().for_each(|fault| println!("\n{fault}"));
    assert_eq!(faults.len(), 1);
}
