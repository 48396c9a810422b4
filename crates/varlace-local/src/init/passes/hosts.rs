//! Where a value names a host, and which of those are services of the project.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::init::piece::{self, Piece};
use crate::init::sketch::{Content, Sketch};

const HOST_ENDINGS: [&str; 9] =
    ["HOST", "HOSTS", "HOSTNAME", "SERVER", "SERVERS", "ADDR", "ADDRESS", "ENDPOINT", "URL"];
/// What a host follows, in a URL or a connection string.
const OPENINGS: [&str; 5] = ["://", "@", "@tcp(", "host=", "server="];

/// Makes each service's name, where it stands for a host, a `host()`. That then follows a rename and a host pattern.
pub(super) fn link(sketch: &mut Sketch) {
    let names = sketch
        .services
        .iter()
        .filter_map(|(slug, service)| Some((service.hosts.first()?.clone(), slug.clone())));
    let slugs = BTreeMap::from_iter(names);
    for (address, variable) in sketch.all_mut() {
        let Content::Value(pieces) = &mut variable.content else { continue };
        let flat = piece::flat(pieces);
        let services = hosts_in(&address.key, &flat).into_iter().filter_map(|range| {
            let slug = slugs.get(flat.get(range.clone())?)?;
            Some((range, Piece::Host(slug.clone())))
        });
        piece::replace(pieces, services.collect());
    }
}

pub(super) fn names_a_host(key: &str) -> bool {
    HOST_ENDINGS.iter().any(|ending| key.to_ascii_uppercase().ends_with(ending))
}

/// The bytes of each host's name in the value of `key`.
pub(super) fn hosts_in(key: &str, value: &str) -> Vec<Range<usize>> {
    let name_at = |start: usize| {
        let rest = value.get(start..).unwrap_or_default();
        let length = rest
            .find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c))
            .unwrap_or(rest.len());
        // A reference may go on with the name.
        let is_whole = !rest.get(length..).is_some_and(|after| after.starts_with(piece::GAP));
        (length > 0 && is_whole).then_some(start..start + length)
    };
    let mut hosts = Vec::new();
    let lower_case = value.to_ascii_lowercase();
    for opening in OPENINGS {
        for (at, _) in lower_case.match_indices(opening) {
            let (before, start) = (value.get(..at).unwrap_or_default(), at + opening.len());
            let authority = value.get(start..).and_then(|rest| rest.split(['/', ' ', ',']).next());
            let is_user = opening == "://" && authority.is_some_and(|text| text.contains('@'));
            let is_email = opening == "@" && !before.contains("://");
            hosts.extend(name_at(start).filter(|_| !is_user && !is_email));
        }
    }
    if names_a_host(key) && !value.contains(['@', '=']) && !value.contains("://") {
        let later = value.match_indices(',').map(|(at, _)| at + 1);
        hosts.extend([0].into_iter().chain(later).filter_map(name_at));
    }
    hosts
}
