//! Where a value comes from, in the words of `varlace explain`.

use serde::Serialize;
use varlace::ast::Name;
use varlace::{Explained, Tier, VariableView};
use varlace_local::Origin;

use crate::print;

/// One variable that a value reaches.
#[derive(Serialize)]
pub(super) struct Source {
    #[serde(flatten)]
    name: Name,
    #[serde(flatten)]
    counts: Written,
    hides: Vec<Written>,
}

/// One value of a variable. It shows no secret.
#[derive(Serialize)]
struct Written {
    place: String,
    /// Its file and line.
    location: Option<String>,
    text: String,
}

impl Source {
    /// `in_files` is the same variable as the project's files have it.
    pub(super) fn new(
        source: &Explained,
        in_files: Option<&varlace_local::Explained>,
        is_edited: bool,
    ) -> Self {
        let text = |variable: &VariableView| print::written(variable, source.declaration.as_ref());
        let of_tier = |tier: Tier, variable: &VariableView| {
            let place = match tier {
                Tier::Injected => "injected",
                Tier::Shared => "shared",
                _ => "own",
            };
            Written { place: place.to_owned(), location: None, text: text(variable) }
        };
        let of_origin = |origin: &Origin| Written {
            place: print::place(origin.tier, origin.written_in),
            location: origin.location.as_ref().map(ToString::to_string),
            text: text(&origin.variable),
        };
        let mut counts = of_tier(source.tier, &source.variable);
        let mut hides =
            Vec::from_iter(source.shadows.iter().map(|each| of_tier(each.tier, &each.variable)));
        if is_edited {
            let is_shared = source.tier == Tier::Shared;
            counts.place = if is_shared { "shared, scratch" } else { "scratch" }.to_owned();
        } else if let Some(saved) = in_files {
            counts = of_origin(&saved.origin);
            hides = saved.shadows.iter().map(of_origin).collect();
        }
        Self { name: source.name.clone(), counts, hides }
    }
}
