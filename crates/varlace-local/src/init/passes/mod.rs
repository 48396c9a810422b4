//! What is made of a sketch, whichever files it came from.

mod clients;
mod databases;
mod homes;
mod hosts;
mod kinds;
mod ports;
mod remarks;
mod secrets;
mod urls;

pub(super) use self::kinds::kind_of;
use super::sketch::Sketch;
use crate::Said;

pub(super) fn run(sketch: &mut Sketch, said: Said<'_>) {
    secrets::make_empty_ones_optional(sketch);
    // The wiring takes `host()` and filters. A dialect without those has references of its own.
    let can_wire = sketch.dialect.syntax.strings;
    if can_wire {
        sketch.default_optional_references();
        homes::move_to_databases(sketch);
        clients::link(sketch);
        urls::encode_passwords(sketch);
    }
    databases::keep_passwords_as_draws(sketch);
    databases::withhold_what_they_lack(sketch);
    secrets::find(sketch, said);
    ports::take_from_variables(sketch);
    if can_wire {
        hosts::link(sketch);
    }
}
