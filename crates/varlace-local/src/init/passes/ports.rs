//! An app's `PORT` becomes its `port`, which gives it that variable.

use varlace::Kind;

use crate::init::sketch::Sketch;

pub(super) fn take_from_variables(sketch: &mut Sketch) {
    // `varlace compose` passes on no injected variable, so there `PORT` stays too.
    let is_injected = sketch.start_command.is_none();
    for app in sketch.services.values_mut().filter(|service| service.settings.kind == Kind::App) {
        let Some(variable) = app.variables.get("PORT") else { continue };
        let Some(port) = variable.literal().and_then(|text| text.parse::<u16>().ok()) else {
            continue;
        };
        app.settings.port = Some(port);
        let says_no_more =
            variable.description.is_none() && variable.local.is_none() && !variable.is_secret;
        if is_injected && says_no_more && port > 0 && variable.literal() == Some(&port.to_string())
        {
            app.variables.remove("PORT");
        }
    }
}
